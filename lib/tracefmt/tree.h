/* Typed expressions. The constructors apply C's conversions and fold constants; none returns NULL. */
#ifndef TRACEFMT_TREE_H
#define TRACEFMT_TREE_H

#include "tracefmt/fields.h"
#include "tracefmt/kernel.h"

#define NESTING_MAX 200

/* In place of a field's index. */
enum { ALL_FIELDS = -1, NO_FIELDS = -2, SEVERAL_FIELDS = -3 };

enum expr_kind {
	EXPR_UNKNOWN, /* needs something that the recording lacks */
	EXPR_NUMBER,
	EXPR_STRING,
	EXPR_FIELD, /* its index is in `number` */
	EXPR_CAST,
	EXPR_OPERATION,
	EXPR_ADVANCE, /* a pointer, and bytes to add */
	EXPR_LOAD,    /* through a pointer */
	EXPR_ADDRESS, /* of a number */
	EXPR_LENGTH,
	EXPR_PRESENT,
	EXPR_CHOICE, /* ?: */
	EXPR_CALL,   /* of `text`, with `items` */
	EXPR_LIST,   /* items in braces */
};

struct expr {
	enum expr_kind kind;
	enum c_operator operation;
	struct ctype type, operand_type;
	uint64_t number;
	struct str text;
	const struct expr *a, *b, *c;
	const struct expr **items;
	size_t item_count;

	/* Summed up from below, as variables can make a tree too large to walk. */
	unsigned depth;
	int field_read; /* an index, NO_FIELDS or SEVERAL_FIELDS */
	bool reads_wanted;
	bool has_names; /* it looks numbers up in a table, so a memo pays */
};

/* What building a tree needs. */
struct expr_scope {
	struct arena arena;
	struct traced_kernel *kernel;
	struct event_format *description;
	int wanted_field; /* whose text is to be compiled, or ALL_FIELDS */
};

extern const struct expr unknown_node;

const struct expr *tree_number(struct expr_scope *s, uint64_t number, struct ctype type);
const struct expr *tree_string(struct expr_scope *s, struct str text);
const struct expr *tree_field(struct expr_scope *s, struct str name);
const struct expr *tree_cast(struct expr_scope *s, struct ctype type, const struct expr *a);
const struct expr *tree_operation(struct expr_scope *s, enum c_operator operation, const struct expr *a,
				  const struct expr *b);
/* 1 if `a` is not zero, else 0. */
const struct expr *tree_truth(struct expr_scope *s, const struct expr *a);
const struct expr *tree_choice(struct expr_scope *s, const struct expr *a, const struct expr *b, const struct expr *c);
const struct expr *tree_load(struct expr_scope *s, const struct expr *pointer);
const struct expr *tree_address(struct expr_scope *s, const struct expr *a);
/* EXPR_LENGTH or EXPR_PRESENT. */
const struct expr *tree_property(struct expr_scope *s, enum expr_kind kind, const struct expr *a);
/* EXPR_CALL or EXPR_LIST. The items must last as long as the tree. */
const struct expr *tree_group(struct expr_scope *s, enum expr_kind kind, struct str name, const struct expr **items,
			      size_t count);

static inline const struct expr *node_item(const struct expr *group, size_t i)
{
	return i < group->item_count ? group->items[i] : &unknown_node;
}

#endif
