/*
 * Derived types and signatures, in C's inside-out syntax: int (*name(char)) [3]. The declarators are stacked
 * from the outermost down to the base type. Their left parts are then printed upwards, and their right parts downwards.
 */
#include "demangle/itanium/print.h"

static const struct {
	enum qualifier qualifier;
	const char *text;
} qualifier_texts[] = {
	{ QUALIFIER_CONST, " const" }, { QUALIFIER_VOLATILE, " volatile" }, { QUALIFIER_RESTRICT, " restrict" },
	{ QUALIFIER_LVALUE, " &" },    { QUALIFIER_RVALUE, " &&" },
};

static void print_qualifiers(struct printer *p, unsigned qualifiers)
{
	for (size_t i = 0; i < COUNT_OF(qualifier_texts); i++)
		if (qualifiers & qualifier_texts[i].qualifier)
			print_string(p, qualifier_texts[i].text);
}

static bool is_reference(enum node_kind kind)
{
	return kind == NODE_LVALUE_REFERENCE || kind == NODE_RVALUE_REFERENCE;
}

/* Returns the base type, with the printer in its scope. NULL for a function whose return type is not shown. */
static const struct node *stack_declarators(struct printer *p, const struct node *type)
{
	size_t first = p->declarators.count;
	unsigned applied = 0; /* a template argument may bring the same qualifiers again */

	for (; type && printer_step(p); type = type->child[0]) {
		struct declarator *outer =
			p->declarators.count > first ? &p->declarators.items[p->declarators.count - 1] : NULL;
		unsigned qualifiers;

		type = resolve_template_param(p, type);
		if (!is_declarator(type))
			break;
		if (outer && is_reference(outer->kind) && is_reference(type->kind)) {
			if (type->kind == NODE_LVALUE_REFERENCE)
				outer->kind = type->kind;
			continue;
		}
		if (type->kind != NODE_QUALIFIED && type->kind != NODE_ARRAY)
			applied = 0;
		qualifiers = (unsigned)type->number & ~applied;
		if (type->kind == NODE_QUALIFIED)
			applied |= qualifiers;
		*ARRAY_ADD(&p->declarators) = (struct declarator){
			.node = type, .kind = type->kind, .qualifiers = qualifiers, .scope = p->scope
		};
		if (is_reference(type->kind))
			return_to_first_scope(p, type->child[0]);
	}
	return type;
}

/* Opens the parentheses that make a declarator bind before the function or array that it derives from. */
static bool open_parentheses(struct printer *p, enum node_kind kind, enum node_kind inner)
{
	bool is_sigil = kind == NODE_POINTER || is_reference(kind);

	if (kind == NODE_FUNCTION || kind == NODE_ARRAY)
		return false;
	if (inner == NODE_FUNCTION)
		print_string(p, p->last == ' ' || (is_sigil && p->last == '*') ? "(" : " (");
	else if (inner == NODE_ARRAY && kind != NODE_QUALIFIED)
		print_string(p, " (");
	else
		return false;
	return true;
}

static void print_left_part(struct printer *p, struct declarator d)
{
	p->scope = d.scope;
	if (d.kind == NODE_POINTER || is_reference(d.kind)) {
		print_string(p, d.kind == NODE_POINTER ? "*" : d.kind == NODE_LVALUE_REFERENCE ? "&" : "&&");
	} else if (d.kind == NODE_QUALIFIED) {
		print_qualifiers(p, d.qualifiers);
	} else if (d.kind == NODE_EXTENDED) {
		print_string(p, " ");
		print_node(p, d.node->child[1]);
	} else if (d.kind == NODE_MEMBER_POINTER) {
		print_string(p, p->last == '(' ? "" : " ");
		print_node(p, d.node->child[1]);
		print_string(p, "::*");
	}
}

static void print_left_parts(struct printer *p, size_t first)
{
	enum node_kind inner = NODE_NAME;
	bool in_parentheses = false;

	for (size_t i = p->declarators.count; i-- > first;) {
		struct declarator *d = &p->declarators.items[i];
		enum node_kind kind = d->kind;

		d->has_parentheses = open_parentheses(p, kind, inner);
		in_parentheses |= d->has_parentheses;
		if (kind == NODE_FUNCTION && d->node->child[0] && !in_parentheses)
			print_string(p, " ");
		print_left_part(p, *d);
		/* A const array is an array of const elements. */
		if (kind != NODE_QUALIFIED || inner != NODE_ARRAY)
			inner = kind;
	}
}

static void print_right_parts(struct printer *p, size_t first)
{
	bool follows_array = false;

	for (size_t i = first; i < p->declarators.count; i++) {
		struct declarator d = p->declarators.items[i];

		p->scope = d.scope;
		if (d.has_parentheses) {
			print_string(p, ")");
		} else if (d.kind == NODE_ARRAY) {
			print_string(p, follows_array ? "[" : " [");
			print_node(p, d.node->child[1]);
			print_string(p, "]");
		} else if (d.kind == NODE_FUNCTION) {
			print_string(p, d.qualifiers & QUALIFIER_EXPLICIT_THIS ? "(this " : "(");
			print_node(p, d.node->child[1]);
			print_string(p, ")");
			print_node(p, d.node->child[2]);
			print_qualifiers(p, d.qualifiers);
		}
		if (d.kind != NODE_QUALIFIED)
			follows_array = d.kind == NODE_ARRAY;
	}
}

/* `name` may be NULL. */
static void print_declaration(struct printer *p, const struct node *type, const struct node *name, uint32_t name_scope)
{
	size_t first = p->declarators.count, open = p->open_params.count;
	uint32_t scope = p->scope;

	print_node(p, stack_declarators(p, type));
	p->open_params.count = open;
	print_left_parts(p, first);
	p->scope = name_scope;
	print_node(p, name);
	print_right_parts(p, first);
	p->declarators.count = first;
	p->scope = scope;
}

void print_derived_type(struct printer *p, const struct node *node)
{
	print_declaration(p, node, NULL, 0);
}

/* One that names the parameters of an enclosing class is left out, where c++filt gives up on the whole name. */
static void print_constraint(struct printer *p, const struct node *constraint)
{
	size_t len = p->text.len;
	char last = p->last;

	if (!constraint || p->failed)
		return;
	print_string(p, " requires ");
	print_node(p, constraint);
	if (p->lacks_argument) {
		p->failed = p->lacks_argument = false;
		p->text.len = len;
		p->last = last;
	}
}

void print_encoding(struct printer *p, const struct node *node)
{
	const struct node *name = node->child[0], *template = template_of(name);
	uint32_t scope = p->scope;

	enter_template_scope(p, template);
	print_declaration(p, node->child[1], name, scope);
	print_constraint(p, template ? template->child[2] : NULL);
	print_constraint(p, node->child[2]);
	p->scope = scope;
}
