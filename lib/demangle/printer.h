/* Turns a tree into text, within the limits of demangle.h. The first failure sticks, and ends all work. */
#ifndef DEMANGLE_PRINTER_H
#define DEMANGLE_PRINTER_H

#include "base/buffer.h"
#include "demangle/tree.h"

#define WHOLE_PACK SIZE_MAX

/* The arguments of a function template, which give the template parameters in its signature their meaning. */
struct template_scope {
	const struct node *args;
	uint32_t outer; /* the scope in which the arguments themselves are written */
};

/* The scope in which a reference to a template parameter was first printed. */
struct first_use {
	const struct node *param;
	uint32_t scope;
};

/* One step in the derivation of a type: a pointer, an array, a function and so on. */
struct declarator {
	const struct node *node;
	enum node_kind kind; /* the node's, unless references have collapsed */
	unsigned qualifiers;
	uint32_t scope;
	bool has_parentheses;
};

/* All zeros is a printer that can be started. */
struct printer {
	struct buffer text;
	bool is_full, failed;
	bool lacks_argument; /* the failure is a template parameter that stands for nothing */
	char last;	     /* the character that decides on the space before the next */
	unsigned depth;
	size_t steps;

	ARRAY(struct template_scope) scopes;
	uint32_t scope; /* counts from 1; 0 is none */
	ARRAY(struct first_use) first_uses;
	ARRAY(const struct node *) open_params; /* whose arguments are being printed */
	ARRAY(struct declarator) declarators;
	const struct node *template; /* whose name is being printed */
	const struct node *lambda;   /* whose signature is being printed */
	size_t pack_index;
	uint64_t bound_lifetimes;
};

/* printer.c */
void printer_start(struct printer *p, bool is_full);
void printer_free(struct printer *p);
/* Counts a step of work. False once there are too many, or after any failure. */
bool printer_step(struct printer *p);
/* Every recursion goes through here. If true, the caller lowers `depth` again when it is done. */
bool printer_descend(struct printer *p);
void print_text(struct printer *p, struct str text);
void print_decimal(struct printer *p, uint64_t number);
/* NULL prints nothing. */
void print_node(struct printer *p, const struct node *node);
void print_layout(struct printer *p, const struct node *node);
void print_operand(struct printer *p, const struct node *node);

/* template_arguments.c: the text, in `to`, or `name` itself if its angle brackets do not pair. */
struct str without_template_arguments(struct str name, struct buffer *to);

static inline void print_string(struct printer *p, const char *string)
{
	print_text(p, str_of(string));
}

static inline void print_char(struct printer *p, char c)
{
	print_text(p, (struct str){ &c, 1 });
}

#endif
