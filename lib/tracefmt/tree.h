/* Typed expressions. The constructors apply C's conversions and fold constants; none returns NULL. */
#ifndef TRACEFMT_TREE_H
#define TRACEFMT_TREE_H

#include "tracefmt/fields.h"
#include "tracefmt/kernel.h"

#define NESTING_MAX 200

enum node_kind {
	NODE_UNKNOWN, /* needs something that the recording lacks */
	NODE_NUMBER,
	NODE_STRING,
	NODE_FIELD, /* its index is in `number` */
	NODE_CAST,
	NODE_OPERATION,
	NODE_ADVANCE, /* a pointer, and bytes to add */
	NODE_LOAD,    /* through a pointer */
	NODE_ADDRESS, /* of a number */
	NODE_LENGTH,
	NODE_PRESENT,
	NODE_CHOICE, /* ?: */
	NODE_CALL,   /* of `text`, with `items` */
	NODE_LIST,   /* items in braces */
};

struct node {
	enum node_kind kind;
	enum c_operator operation;
	struct ctype type, operand_type;
	unsigned depth;
	uint64_t number;
	struct span text;
	const struct node *a, *b, *c;
	const struct node **items;
	size_t item_count;
};

/* What building a tree needs. */
struct scope {
	struct arena arena;
	const struct traced_kernel *kernel;
	struct event_format *description;
};

extern const struct node unknown_node;

const struct node *tree_number(struct scope *s, uint64_t number, struct ctype type);
const struct node *tree_string(struct scope *s, struct span text);
const struct node *tree_field(struct scope *s, struct span name);
const struct node *tree_cast(struct scope *s, struct ctype type, const struct node *a);
const struct node *tree_operation(struct scope *s, enum c_operator operation, const struct node *a,
				  const struct node *b);
/* 1 if `a` is not zero, else 0. */
const struct node *tree_truth(struct scope *s, const struct node *a);
const struct node *tree_choice(struct scope *s, const struct node *a, const struct node *b, const struct node *c);
const struct node *tree_load(struct scope *s, const struct node *pointer);
const struct node *tree_address(struct scope *s, const struct node *a);
/* NODE_LENGTH or NODE_PRESENT. */
const struct node *tree_property(struct scope *s, enum node_kind kind, const struct node *a);
/* NODE_CALL or NODE_LIST. The items must last as long as the tree. */
const struct node *tree_group(struct scope *s, enum node_kind kind, struct span name, const struct node **items,
			      size_t count);

static inline const struct node *node_item(const struct node *group, size_t i)
{
	return i < group->item_count ? group->items[i] : &unknown_node;
}

#endif
