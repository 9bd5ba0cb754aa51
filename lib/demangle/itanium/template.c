/* Template arguments and parameters. */
#include "demangle/itanium/itanium.h"

const struct node *itanium_template_param(struct parser *p)
{
	bool has_level;

	expect(p, 'T');
	has_level = take(p, 'L');
	if (has_level)
		itanium_index(p);
	return with_number(make_node(p, has_level ? NODE_INNER_PARAM : NODE_TEMPLATE_PARAM, NULL, NULL),
			   itanium_index(p));
}

static bool at_param_decl(const struct parser *p)
{
	return peek(p) == 'T' && is_one_of(peek_at(p, 1), "ykntp");
}

static const struct node *param_decl(struct parser *p);

static const struct node *nested_param_decl(struct parser *p)
{
	const struct node *declaration = parse_nested(p, param_decl);

	if (take(p, 'Q'))
		itanium_expression(p);
	return declaration;
}

static const struct node *param_decl(struct parser *p)
{
	expect(p, 'T');
	switch (next_char(p)) {
	case 'y':
		return make_word(p, "typename");
	case 'k':
		return itanium_name(p);
	case 'n':
		return itanium_type(p);
	case 't':
		return make_layout(p, "template<%1> class", parse_list(p, nested_param_decl, 'E'), NULL);
	case 'p':
		return make_layout(p, "%1...", parse_nested(p, param_decl), NULL);
	default:
		return parser_fail(p);
	}
}

const struct node *itanium_lambda_template_params(struct parser *p)
{
	struct list_builder list = { 0 };

	for (uint64_t index = 0; at_param_decl(p); index++) {
		char sort = peek_at(p, peek_at(p, 1) == 'p' ? 3 : 1);
		struct node *name = make_layout(p, sort == 'n' ? "$N%n" : sort == 't' ? "$TT%n" : "$T%n", NULL, NULL);

		list_append(p, &list, make_layout(p, "%1 %2", nested_param_decl(p), with_number(name, index)));
	}
	return list.first;
}

static const struct node *template_arg(struct parser *p)
{
	/* The declaration of the parameter only tells overloads apart. */
	while (at_param_decl(p))
		param_decl(p);
	if (peek(p) == 'L')
		return itanium_literal(p);
	/* Packs began with I before GCC 4.7. */
	if (take(p, 'J') || take(p, 'I'))
		return make_node(p, NODE_PACK, parse_list(p, itanium_template_arg, 'E'), NULL);
	return take(p, 'X') ? itanium_expression_before(p, 'E') : itanium_type(p);
}

const struct node *itanium_template_arg(struct parser *p)
{
	return parse_nested(p, template_arg);
}

const struct node *itanium_template_args(struct parser *p, const struct node *name)
{
	const struct node *class_name = p->itanium.class_name, *constraint = NULL;
	bool in_conversion = p->itanium.in_conversion;
	struct list_builder args = { 0 };
	struct node *template;

	if (!take(p, 'I'))
		return name;
	p->itanium.in_conversion = false;
	while (more_before(p, 'E')) {
		if (take(p, 'Q'))
			constraint = itanium_expression(p);
		else
			list_append(p, &args, itanium_template_arg(p));
	}
	p->itanium.class_name = class_name;
	p->itanium.in_conversion = in_conversion;
	template = make_node(p, NODE_TEMPLATE, name, args.first);
	template->child[2] = constraint;
	return template;
}
