/* The text of --where to a tree. The syntax is that of the kernel's event filters. */
#ifndef LINE_WHERE_SYNTAX_H
#define LINE_WHERE_SYNTAX_H

#include "base/arena.h"
#include "base/mem.h"
#include "line/key_set.h"
#include "line/name_filter.h"

#define WHERE_DEPTH_LIMIT 200

enum where_op {
	WHERE_EQUAL,
	WHERE_UNEQUAL,
	WHERE_AT_MOST,
	WHERE_AT_LEAST,
	WHERE_BELOW,
	WHERE_ABOVE,
	WHERE_ANY_BITS,
	WHERE_PATTERN,
	WHERE_PRESENT,
	WHERE_NAMED, /* by a shorthand such as --comm */
	/* These have operands. */
	WHERE_NOT,
	WHERE_AND,
	WHERE_OR,
};

/* A test's value, as the field that it last met reads it. */
struct operand {
	const struct field *field;
	const char *problem; /* why the field can never be tested so; or NULL */
	bool is_number;
	bool has_bits; /* the field's type holds the number exactly, as `bits` */
	struct number number;
	uint64_t bits;
};

/* A test of a number, as it is for one kind: the number lies at `offset` in the record, and must be in a range. */
struct range_test {
	const struct kind *kind; /* NULL if there is none */
	size_t offset;
	uint64_t fields; /* that must be present */
	uint64_t first, span;
};

struct where_node {
	enum where_op op;
	struct where_node *first, *next; /* its first operand, and the operand after this one */

	/* Of a test. */
	struct str key_name;
	struct wanted_key *wanted; /* the caller's to set from that name */
	struct str text;	   /* the value, unescaped and followed by a NUL */
	bool is_number;
	struct number number;
	struct name_filter *names; /* in place of a value */
	const char *value_at;	   /* in the expression, like `key_name` */
	struct operand operand;
	struct range_test range;
	bool met_number;	/* in an extra, though the value is text */
	struct buffer verdicts; /* for the owner of a list to remember those of its items */
};

struct where_error {
	const char *at; /* in the expression; NULL if there is no error */
	const char *message;
};

/* All zeros is an empty tree. */
struct where_tree {
	struct where_node *root;
	ARRAY(struct where_node *) tests;
	struct arena arena;
};

/* The expression must last as long as the tree. */
struct where_error where_parse(struct where_tree *tree, const char *expression);
void where_tree_free(struct where_tree *tree);

#endif
