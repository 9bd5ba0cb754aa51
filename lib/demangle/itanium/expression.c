/* Expressions, as they occur in template arguments, decltype and constraints. */
#include "demangle/itanium/itanium.h"

static const struct node *literal_value(struct parser *p)
{
	const struct builtin_type *builtin = itanium_builtin_type(p);
	const struct node *type = builtin ? make_word(p, builtin->name) : itanium_type(p), *value;
	bool is_negative = take(p, 'n');
	const char *start = p->pos;

	while (peek(p) && peek(p) != 'E')
		p->pos++;
	/* nullptr and strings have no value here. */
	if (p->pos == start)
		return type;
	value = make_text(p, NODE_WORD, str_between(start, p->pos));
	if (is_negative)
		value = make_layout(p, "-%1", value, NULL);
	if (builtin && str_is(type->text, "bool") && (str_is(value->text, "0") || str_is(value->text, "1")))
		return make_word(p, *start == '1' ? "true" : "false");
	return make_layout(p, builtin && builtin->literal ? builtin->literal : "(%1)%2", type, value);
}

const struct node *itanium_literal(struct parser *p)
{
	const struct node *literal;

	expect(p, 'L');
	/* Old versions of GCC leave out the underscore. */
	literal = take_code(p, "_Z") || take(p, 'Z') ? itanium_encoding(p) : literal_value(p);
	expect(p, 'E');
	return literal;
}

/* After fp, or after fL and the level. */
static const struct node *function_param(struct parser *p)
{
	if (take(p, 'T'))
		return primary(make_word(p, "this"));
	itanium_cv_qualifiers(p);
	return primary(with_number(make_layout(p, "{parm#%n}", NULL, NULL), itanium_index(p) + 1));
}

static const struct node *simple_id(struct parser *p, const struct node *scope)
{
	const struct node *name;

	if (!take_code(p, "dn"))
		name = itanium_unqualified_name(p);
	else
		name = make_layout(p, "~%1", is_digit(peek(p)) ? itanium_source_name(p) : itanium_type(p), NULL);
	return itanium_template_args(p, scope ? make_node(p, NODE_SCOPED, scope, name) : name);
}

/*
 * After sr. The ABI spells A::x as 1AE1x, and GCC as 1A1x, where A is a type and a candidate for substitution.
 * Only the rest of the name tells which it is, so itanium_parse() tries one and then the other.
 */
static const struct node *scoped_unresolved_name(struct parser *p)
{
	const struct node *scope = NULL;

	if (!is_digit(peek(p)) || p->itanium.has_old_scopes)
		return simple_id(p, itanium_type(p));
	p->itanium.met_ambiguous_scope = true;
	while (more_before(p, 'E'))
		scope = simple_id(p, scope);
	return simple_id(p, scope);
}

static const struct node *requirement(struct parser *p)
{
	const struct node *required;

	if (take(p, 'T'))
		return make_layout(p, "typename %1; ", itanium_type(p), NULL);
	if (take(p, 'Q'))
		return make_layout(p, "requires %1; ", itanium_expression(p), NULL);
	expect(p, 'X');
	required = itanium_expression(p);
	if (peek(p) == 'N' || peek(p) == 'R')
		required = make_layout(p, take(p, 'N') ? "{%1} noexcept" : "{%1}", required, NULL);
	return take(p, 'R') ? make_layout(p, "%1 -> %2; ", required, itanium_name(p))
			    : make_layout(p, "%1; ", required, NULL);
}

static const struct node *requires_expression(struct parser *p, const struct node *parameters)
{
	const struct node *body = NULL;

	while (more_before(p, 'E'))
		body = make_layout(p, "%1%2", body, requirement(p));
	return make_layout(p, parameters ? "requires (%1) { %2}" : "requires { %2}", parameters, body);
}

static const struct node *expression(struct parser *p)
{
	struct str rest = unparsed(p);

	if (peek(p) == 'L')
		return itanium_literal(p);
	if (peek(p) == 'T')
		return itanium_template_args(p, itanium_template_param(p));
	if (is_digit(peek(p)) || str_starts(rest, "on") || str_starts(rest, "dn"))
		return simple_id(p, NULL);
	if (take_code(p, "sr"))
		return scoped_unresolved_name(p);
	if (take_code(p, "sp"))
		return make_node(p, NODE_EXPANSION, itanium_expression(p), NULL);
	if (take_code(p, "fp"))
		return function_param(p);
	if (is_digit(peek_at(p, 2)) && take_code(p, "fL")) {
		parse_decimal(p);
		expect(p, 'p');
		return function_param(p);
	}
	if (take_code(p, "pp_"))
		return make_layout(p, "++%a", itanium_expression(p), NULL);
	if (take_code(p, "mm_"))
		return make_layout(p, "--%a", itanium_expression(p), NULL);
	if (take_code(p, "rq"))
		return requires_expression(p, NULL);
	if (take_code(p, "rQ"))
		return requires_expression(p, parse_list(p, itanium_type, '_'));
	if (take(p, 'u')) {
		const struct node *extension = itanium_source_name(p);

		return make_layout(p, "%1(%2)", extension, parse_list(p, itanium_template_arg, 'E'));
	}
	return itanium_operation(p);
}

const struct node *itanium_expression(struct parser *p)
{
	return parse_nested(p, expression);
}

const struct node *itanium_expression_before(struct parser *p, char terminator)
{
	const struct node *parsed = itanium_expression(p);

	expect(p, terminator);
	return parsed;
}
