/* Types. All but the built-in ones, and bare substitutions, become candidates for substitution. */
#include "demangle/itanium/itanium.h"

unsigned itanium_cv_qualifiers(struct parser *p)
{
	unsigned qualifiers = take(p, 'r') ? QUALIFIER_RESTRICT : 0;

	qualifiers |= take(p, 'V') ? QUALIFIER_VOLATILE : 0;
	return qualifiers | (take(p, 'K') ? QUALIFIER_CONST : 0);
}

static bool parameters_end_at(const struct parser *p, size_t ahead)
{
	char c = peek_at(p, ahead);

	return !c || c == 'E' || c == '.' || c == 'Q' || ((c == 'R' || c == 'O') && peek_at(p, ahead + 1) == 'E');
}

const struct node *itanium_parameters(struct parser *p)
{
	struct list_builder list = { 0 };

	if (parameters_end_at(p, 1) && take(p, 'v'))
		return NULL;
	do
		list_append(p, &list, itanium_type(p));
	while (!parameters_end_at(p, 0));
	return list.first;
}

static const struct node *exception_spec(struct parser *p)
{
	const struct node *spec = NULL;

	if (take_code(p, "Do"))
		spec = make_word(p, " noexcept");
	else if (take_code(p, "DO"))
		spec = make_layout(p, " noexcept(%1)", itanium_expression_before(p, 'E'), NULL);
	else if (take_code(p, "Dw"))
		spec = make_layout(p, " throw(%1)", parse_list(p, itanium_type, 'E'), NULL);
	return take_code(p, "Dx") ? make_layout(p, " transaction_safe%1", spec, NULL) : spec;
}

static bool at_function_type(const struct parser *p)
{
	return peek(p) == 'F' || (peek(p) == 'D' && is_one_of(peek_at(p, 1), "oOwx"));
}

static const struct node *function_type(struct parser *p, unsigned qualifiers)
{
	struct node *function = make_node(p, NODE_FUNCTION, NULL, NULL);

	function->child[2] = exception_spec(p);
	expect(p, 'F');
	take(p, 'Y'); /* extern "C" */
	function->child[0] = itanium_type(p);
	function->child[1] = itanium_parameters(p);
	qualifiers |= take(p, 'R') ? QUALIFIER_LVALUE : take(p, 'O') ? QUALIFIER_RVALUE : 0;
	expect(p, 'E');
	return with_number(function, qualifiers);
}

static const struct node *qualified_type(struct parser *p)
{
	unsigned qualifiers = itanium_cv_qualifiers(p);

	if (at_function_type(p))
		return function_type(p, qualifiers);
	return with_number(make_node(p, NODE_QUALIFIED, itanium_type(p), NULL), qualifiers);
}

/* Digits or an expression, and an underscore. NULL for an array of unknown size. */
static const struct node *dimension(struct parser *p)
{
	const char *start = p->pos;
	const struct node *digits;

	if (take(p, '_'))
		return NULL;
	if (!is_digit(peek(p)))
		return itanium_expression_before(p, '_');
	while (is_digit(peek(p)))
		p->pos++;
	digits = make_text(p, NODE_WORD, str_between(start, p->pos));
	expect(p, '_');
	return digits;
}

/* The type that is next, with something that was mangled before it. */
static const struct node *derive(struct parser *p, enum node_kind kind, const struct node *detail)
{
	return make_node(p, kind, itanium_type(p), detail);
}

/* In `operator T<int>`, the arguments are the operator's, unless a second list follows. */
static bool args_belong_to_conversion(struct parser *p, const struct node *param)
{
	const char *pos = p->pos;
	size_t candidates = p->referable.count;
	bool has_second_list;

	if (!p->itanium.in_conversion)
		return false;
	/* If they are the operator's, its name is one more candidate that they can refer to. */
	itanium_template_args(p, itanium_remember(p, itanium_remember(p, param)));
	has_second_list = peek(p) == 'I';
	if (!p->failed)
		p->pos = pos;
	p->referable.count = candidates;
	return !has_second_list;
}

static const struct node *template_param_type(struct parser *p)
{
	const struct node *param = itanium_template_param(p);

	if (peek(p) != 'I' || args_belong_to_conversion(p, param))
		return param;
	return itanium_template_args(p, itanium_remember(p, param));
}

static const struct node *type_after_d(struct parser *p)
{
	switch (next_char(p)) {
	case 'p':
		return derive(p, NODE_EXPANSION, NULL);
	case 't':
	case 'T':
		return make_layout(p, "decltype (%1)", itanium_expression_before(p, 'E'), NULL);
	case 'v':
		take(p, '_');
		return derive(p, NODE_EXTENDED, make_layout(p, "__vector(%1)", dimension(p), NULL));
	case 'B':
		return make_layout(p, "_BitInt(%1)", dimension(p), NULL);
	case 'U':
		return make_layout(p, "unsigned _BitInt(%1)", dimension(p), NULL);
	case 'k':
		return make_layout(p, "%1 auto", itanium_name(p), NULL);
	case 'K':
		return make_layout(p, "%1 decltype(auto)", itanium_name(p), NULL);
	default:
		return parser_fail(p);
	}
}

static const struct node *prefixed_type(struct parser *p)
{
	switch (next_char(p)) {
	case 'P':
		return derive(p, NODE_POINTER, NULL);
	case 'R':
		return derive(p, NODE_LVALUE_REFERENCE, NULL);
	case 'O':
		return derive(p, NODE_RVALUE_REFERENCE, NULL);
	case 'C':
		return derive(p, NODE_EXTENDED, make_word(p, "_Complex"));
	case 'G':
		return derive(p, NODE_EXTENDED, make_word(p, "_Imaginary"));
	case 'U':
		return derive(p, NODE_EXTENDED, itanium_template_args(p, itanium_source_name(p)));
	case 'A':
		return derive(p, NODE_ARRAY, dimension(p));
	case 'M':
		return derive(p, NODE_MEMBER_POINTER, itanium_type(p));
	case 'u':
		return itanium_template_args(p, itanium_source_name(p));
	case 'D':
		return type_after_d(p);
	default:
		return parser_fail(p);
	}
}

static const struct node *compound_type(struct parser *p)
{
	char c = peek(p);

	if (c == 'N' || c == 'Z' || c == 'W' || c == 'L' || is_digit(c))
		return itanium_name(p);
	if (c == 'K' || c == 'V' || c == 'r' || at_function_type(p))
		return qualified_type(p);
	if (c != 'T')
		return prefixed_type(p);
	/* struct, union or enum, spelled out in the source */
	if (take_code(p, "Ts") || take_code(p, "Tu") || take_code(p, "Te"))
		return itanium_name(p);
	return template_param_type(p);
}

static const struct node *type(struct parser *p)
{
	const struct builtin_type *builtin = itanium_builtin_type(p);

	if (builtin)
		return make_word(p, builtin->name);
	return peek(p) == 'S' ? itanium_substituted_type(p) : itanium_remember(p, compound_type(p));
}

const struct node *itanium_type(struct parser *p)
{
	return parse_nested(p, type);
}
