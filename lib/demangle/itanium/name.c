/* Names: nested, local and unqualified. */
#include "demangle/itanium/itanium.h"

/* These layouts are also recognised, by their addresses. */
static const char constructor[] = "%1", destructor[] = "~%1", tagged[] = "%1[abi:%2]", attached[] = "%1@%2";
static const char top_module[] = "%2", submodule[] = "%1.%2", partition[] = "%1:%2";

static bool has_layout(const struct node *node, const char *layout)
{
	return node->kind == NODE_LAYOUT && node->text.data == layout;
}

static bool is_module(const struct node *node)
{
	return has_layout(node, top_module) || has_layout(node, submodule) || has_layout(node, partition);
}

bool itanium_lacks_return_type(const struct node *name)
{
	if (name->kind == NODE_SCOPED)
		name = name->child[1];
	while (has_layout(name, tagged) || has_layout(name, attached))
		name = name->child[0];
	return name->kind == NODE_CONVERSION || has_layout(name, constructor) || has_layout(name, destructor);
}

static struct node *identifier(struct parser *p)
{
	struct str text = parse_bytes(p, parse_decimal(p));

	if (!text.len)
		return parser_fail(p);
	if (text.len > 9 && str_starts(text, "_GLOBAL_") && is_one_of(text.data[8], "._$") && text.data[9] == 'N')
		text = str_of("(anonymous namespace)");
	return make_text(p, NODE_NAME, text);
}

const struct node *itanium_source_name(struct parser *p)
{
	return p->itanium.class_name = identifier(p);
}

const struct node *itanium_module_name(struct parser *p, const struct node *module)
{
	while (take(p, 'W')) {
		const char *layout = take(p, 'P') ? partition : module ? submodule : top_module;

		module = itanium_remember(p, make_layout(p, layout, module, identifier(p)));
	}
	return module;
}

/* It tells apart entities of one name in one function, and is not shown. */
static void skip_discriminator(struct parser *p)
{
	if (take_code(p, "__")) {
		if (parse_decimal(p) >= 10)
			expect(p, '_');
	} else if (take(p, '_')) {
		parse_decimal(p);
	}
}

static const struct node *operator_name(struct parser *p)
{
	const struct node *symbol;

	if (take_code(p, "cv")) {
		bool was_in_conversion = p->itanium.in_conversion;
		const struct node *type;

		p->itanium.in_conversion = true;
		type = itanium_type(p);
		p->itanium.in_conversion = was_in_conversion;
		return make_node(p, NODE_CONVERSION, type, NULL);
	}
	if (take_code(p, "li"))
		return make_layout(p, "operator\"\" %1", itanium_source_name(p), NULL);
	if (peek(p) == 'v' && is_digit(peek_at(p, 1))) {
		p->pos += 2;
		return make_layout(p, "operator %1", itanium_source_name(p), NULL);
	}
	symbol = itanium_operator_symbol(p);
	return make_layout(p, is_letter(*symbol->text.data) ? "operator %1" : "operator%1", symbol, NULL);
}

static const struct node *ctor_dtor_name(struct parser *p)
{
	bool is_constructor = next_char(p) == 'C', is_inherited = is_constructor && take(p, 'I');

	if (!is_between(next_char(p), '0', '5'))
		return parser_fail(p);
	if (is_inherited)
		itanium_type(p);
	if (!p->itanium.class_name)
		return parser_fail(p);
	return make_layout(p, is_constructor ? constructor : destructor, p->itanium.class_name, NULL);
}

static const struct node *closure_type_name(struct parser *p)
{
	const struct node *template_params = itanium_lambda_template_params(p), *parameters = itanium_parameters(p);
	struct node *lambda;

	if (take(p, 'Q'))
		itanium_expression(p);
	expect(p, 'E');
	lambda = make_node(p, NODE_LAMBDA, parameters, template_params);
	lambda->text = str_of(template_params ? "{lambda<%2>(%1)#%n}" : "{lambda(%1)#%n}");
	return with_number(lambda, itanium_index(p) + 1);
}

static const struct node *bare_name(struct parser *p)
{
	if (is_digit(peek(p)))
		return itanium_source_name(p);
	if (take(p, 'L')) {
		const struct node *internal = itanium_source_name(p);

		skip_discriminator(p);
		return internal;
	}
	if (take_code(p, "Ul"))
		return parse_nested(p, closure_type_name);
	if (take_code(p, "Ut"))
		return itanium_remember(
			p, with_number(make_layout(p, "{unnamed type#%n}", NULL, NULL), itanium_index(p) + 1));
	if (take_code(p, "DC"))
		return make_layout(p, "[%1]", parse_list(p, itanium_source_name, 'E'), NULL);
	if (peek(p) == 'C' || peek(p) == 'D')
		return ctor_dtor_name(p);
	take_code(p, "on");
	return operator_name(p);
}

static const struct node *abi_tags(struct parser *p, const struct node *name)
{
	while (take(p, 'B'))
		name = make_layout(p, tagged, name, identifier(p));
	return name;
}

/* Either may be NULL. `module` is the start of the module's name, if a substitution gave it. */
static const struct node *name_in(struct parser *p, const struct node *scope, const struct node *module)
{
	const struct node *name;
	bool is_friend;

	module = itanium_module_name(p, module);
	is_friend = take(p, 'F');
	name = bare_name(p);
	if (module)
		name = make_layout(p, attached, name, module);
	name = abi_tags(p, name);
	if (is_friend)
		name = make_layout(p, "%1[friend]", name, NULL);
	return scope ? make_node(p, NODE_SCOPED, scope, name) : name;
}

const struct node *itanium_unqualified_name(struct parser *p)
{
	return name_in(p, NULL, NULL);
}

/* Adds one part to a name, which is NULL at first. Sets `is_new` unless the result was a candidate already. */
static const struct node *extend_name(struct parser *p, const struct node *name, bool *is_new)
{
	const struct node *known;

	*is_new = true;
	if (peek(p) == 'I')
		return name ? itanium_template_args(p, name) : parser_fail(p);
	if (peek(p) != 'S')
		return name_in(p, name, NULL);
	known = itanium_substitution(p);
	if (is_module(known))
		return name_in(p, name, known);
	*is_new = peek(p) == 'B';
	return name ? parser_fail(p) : abi_tags(p, known);
}

static const struct node *nested_name(struct parser *p, unsigned *qualifiers)
{
	const struct node *name = NULL;
	bool is_new;

	*qualifiers |= take(p, 'H') ? QUALIFIER_EXPLICIT_THIS : itanium_cv_qualifiers(p);
	*qualifiers |= take(p, 'R') ? QUALIFIER_LVALUE : take(p, 'O') ? QUALIFIER_RVALUE : 0;
	if (peek(p) == 'T')
		name = itanium_remember(p, itanium_template_param(p));
	else if (peek(p) == 'D' && is_one_of(peek_at(p, 1), "Tt"))
		name = itanium_remember(p, itanium_type(p));
	do {
		/* M ends the name of a variable whose initializer holds a lambda. */
		take(p, 'M');
		name = extend_name(p, name, &is_new);
		if (is_new && peek(p) != 'E')
			itanium_remember(p, name);
	} while (more_before(p, 'E'));
	return name;
}

static const struct node *unscoped_name(struct parser *p, bool is_type)
{
	const struct node *name = take_code(p, "St") ? make_text(p, NODE_NAME, str_of("std")) : NULL;
	bool is_new;

	if (peek(p) == 'I')
		return parser_fail(p);
	name = extend_name(p, name, &is_new);
	if (peek(p) == 'I') {
		name = itanium_template_args(p, is_new ? itanium_remember(p, name) : name);
		is_new = true;
	}
	return is_type && is_new ? itanium_remember(p, name) : name;
}

const struct node *itanium_substituted_type(struct parser *p)
{
	return unscoped_name(p, true);
}

static const struct node *local_entity(struct parser *p, unsigned *qualifiers)
{
	bool is_numbered = peek(p) == 'U';
	const struct node *entity =
		take(p, 's') ? make_word(p, "string literal") : itanium_function_name(p, qualifiers);

	if (!is_numbered)
		skip_discriminator(p);
	return entity;
}

static const struct node *local_scope(struct parser *p)
{
	const struct node *function = itanium_enclosing_function(p);

	expect(p, 'E');
	if (!take(p, 'd'))
		return function;
	return with_number(make_layout(p, "%1::{default arg#%n}", function, NULL), itanium_index(p) + 1);
}

const struct node *itanium_function_name(struct parser *p, unsigned *qualifiers)
{
	const struct node *scope, *name;

	if (take(p, 'N'))
		return nested_name(p, qualifiers);
	if (!take(p, 'Z'))
		return unscoped_name(p, false);
	if (!parser_descend(p))
		return parser_fail(p);
	scope = local_scope(p);
	name = make_node(p, NODE_LOCAL, scope, local_entity(p, qualifiers));
	p->depth--;
	return name;
}

const struct node *itanium_name(struct parser *p)
{
	unsigned ignored = 0;

	return itanium_function_name(p, &ignored);
}
