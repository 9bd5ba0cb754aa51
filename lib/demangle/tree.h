/* What the parsers make and the printer reads. A back-reference shares a node, and never closes a cycle. */
#ifndef DEMANGLE_TREE_H
#define DEMANGLE_TREE_H

#include "base/bytes.h"

/* The comments name the children in order. */
enum node_kind {
	NODE_NAME,   /* `text` */
	NODE_WORD,   /* `text`, which is no identifier: a built-in type or an abbreviation */
	NODE_LAYOUT, /* `text`, with the children filled in; see below */
	NODE_LIST,   /* item, rest of the list. The empty list is NULL */
	NODE_FORMS,  /* what the full form shows, what the short form shows */
	NODE_SCOPED, /* scope, name */

	NODE_LOCAL,	     /* function, name */
	NODE_TEMPLATE,	     /* name, arguments, constraint */
	NODE_CONVERSION,     /* the type that the operator converts to */
	NODE_LAMBDA,	     /* parameters, template parameters; `text` is its layout */
	NODE_ENCODING,	     /* name, function type, constraint */
	NODE_TEMPLATE_PARAM, /* `number` is its index */
	NODE_INNER_PARAM,    /* the same, of a template within a template: no argument for it is at hand */
	NODE_PACK,	     /* arguments */
	NODE_EXPANSION,	     /* pattern */
	NODE_PACK_SIZE,	     /* arguments, among which each expansion counts as its pack */
	NODE_FOLD,	     /* an expression in which a pack stands for all of its items */

	/* Declarators: the first child is the type that they derive from. */
	NODE_POINTER,
	NODE_LVALUE_REFERENCE,
	NODE_RVALUE_REFERENCE,
	NODE_QUALIFIED,	     /* type; `number` has the qualifiers */
	NODE_EXTENDED,	     /* type, a word that follows it */
	NODE_MEMBER_POINTER, /* type, class */
	NODE_ARRAY,	     /* type, size */
	NODE_FUNCTION,	     /* return type, parameters, exception specification; `number` has the qualifiers */

	NODE_ESCAPED,  /* `text`, with the escapes of legacy Rust */
	NODE_PUNYCODE, /* `text` */
	NODE_BINDER,   /* what is in the scope of `number` more lifetimes */
	NODE_LIFETIME, /* `number` counts outwards from 1, the last to be bound; 0 is erased */
};

enum qualifier {
	QUALIFIER_CONST = 1,
	QUALIFIER_VOLATILE = 2,
	QUALIFIER_RESTRICT = 4,
	QUALIFIER_LVALUE = 8,
	QUALIFIER_RVALUE = 16,
	QUALIFIER_EXPLICIT_THIS = 32,
};

#define NODE_CHILDREN 3

/*
 * A layout never comes from the input. In it, %1 %2 %3 are the children; %a %b %c the same as operands, in
 * parentheses unless they are primary; %n %x the number in decimal and hex; %C that character; %% a percent sign.
 */
struct node {
	enum node_kind kind;
	bool is_primary; /* needs no parentheses as an operand */
	uint64_t number;
	struct str text;
	const struct node *child[NODE_CHILDREN];
};

static inline bool is_declarator(const struct node *node)
{
	return node->kind >= NODE_POINTER && node->kind <= NODE_FUNCTION;
}

/* The NODE_TEMPLATE that ends a name, or NULL. */
static inline const struct node *template_of(const struct node *name)
{
	while (name->kind == NODE_LOCAL)
		name = name->child[1];
	return name->kind == NODE_TEMPLATE ? name : NULL;
}

#endif
