/* The text of --where to a tree. The syntax is that of the kernel's event filters. */
#ifndef LINE_WHERE_SYNTAX_H
#define LINE_WHERE_SYNTAX_H

#include "base/arena.h"
#include "base/mem.h"
#include "line/where/number.h"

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
	/* These have operands. */
	WHERE_NOT,
	WHERE_AND,
	WHERE_OR,
};

struct where_node {
	enum where_op op;
	struct where_node *first, *next; /* its first operand, and the operand after this one */

	/* Of a test. */
	size_t index;
	struct str key;
	struct str text; /* the value, unescaped and followed by a NUL */
	bool is_number, is_quoted;
	struct number number;
	const char *value_at; /* in the expression, like `key` */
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
