/* Whole symbols: functions, data, and the special names of what the compiler makes. */
#include "demangle/itanium/itanium.h"

static void skip_offset(struct parser *p)
{
	take(p, 'n');
	parse_decimal(p);
	expect(p, '_');
}

static const struct node *thunk(struct parser *p)
{
	skip_offset(p);
	return itanium_encoding(p);
}

static const struct node *virtual_thunk(struct parser *p)
{
	skip_offset(p);
	return thunk(p);
}

static const struct node *covariant_thunk(struct parser *p)
{
	for (int i = 0; i < 2; i++) {
		if (take(p, 'v'))
			skip_offset(p);
		else
			expect(p, 'h');
		skip_offset(p);
	}
	return itanium_encoding(p);
}

static const struct node *base_in_class(struct parser *p)
{
	const struct node *derived = itanium_type(p);

	skip_offset(p);
	return make_layout(p, "%1-in-%2", itanium_type(p), derived);
}

static const struct node *temporary(struct parser *p)
{
	struct node *node = make_layout(p, "#%n for %1", itanium_name(p), NULL);

	return with_number(node, parse_decimal(p));
}

static const struct node *module(struct parser *p)
{
	return peek(p) == 'W' ? itanium_module_name(p, NULL) : parser_fail(p);
}

static const struct {
	const char *code, *layout;
	production *subject;
} special_names[] = {
	{ "TV", "vtable for %1", itanium_type },
	{ "TT", "VTT for %1", itanium_type },
	{ "TI", "typeinfo for %1", itanium_type },
	{ "TS", "typeinfo name for %1", itanium_type },
	{ "TF", "typeinfo fn for %1", itanium_type },
	{ "TC", "construction vtable for %1", base_in_class },
	{ "Th", "non-virtual thunk to %1", thunk },
	{ "Tv", "virtual thunk to %1", virtual_thunk },
	{ "Tc", "covariant return thunk to %1", covariant_thunk },
	{ "TH", "TLS init function for %1", itanium_name },
	{ "TW", "TLS wrapper function for %1", itanium_name },
	{ "TA", "template parameter object for %1", itanium_template_arg },
	{ "GV", "guard variable for %1", itanium_name },
	{ "GR", "reference temporary %1", temporary },
	{ "GA", "hidden alias for %1", itanium_encoding },
	{ "GTt", "transaction clone for %1", itanium_encoding },
	{ "GTn", "non-transaction clone for %1", itanium_encoding },
	{ "GI", "initializer for module %1", module },
};

static bool at_special_name(const struct parser *p)
{
	return peek(p) == 'T' || peek(p) == 'G';
}

static const struct node *special_name(struct parser *p)
{
	for (size_t i = 0; i < COUNT_OF(special_names); i++)
		if (take_code(p, special_names[i].code))
			return make_layout(p, special_names[i].layout, parse_nested(p, special_names[i].subject), NULL);
	return parser_fail(p);
}

enum return_type { RETURN_SHOWN, RETURN_SHOWN_UNLESS_LOCAL, RETURN_HIDDEN };

static const struct node *encoding(struct parser *p, enum return_type wanted)
{
	const struct node *name, *template, *result = NULL;
	struct node *function, *whole;
	unsigned qualifiers = 0;

	if (at_special_name(p))
		return special_name(p);
	name = itanium_function_name(p, &qualifiers);
	if (!peek(p) || peek(p) == 'E')
		return name;
	template = template_of(name);
	if (template && !itanium_lacks_return_type(template->child[0]))
		result = itanium_type(p);
	if (wanted == RETURN_HIDDEN || (wanted == RETURN_SHOWN_UNLESS_LOCAL && name->kind == NODE_LOCAL))
		result = NULL;
	function = make_node(p, NODE_FUNCTION, result, itanium_parameters(p));
	whole = make_node(p, NODE_ENCODING, name, with_number(function, qualifiers));
	if (take(p, 'Q'))
		whole->child[2] = itanium_expression(p);
	return whole;
}

const struct node *itanium_encoding(struct parser *p)
{
	return encoding(p, RETURN_SHOWN_UNLESS_LOCAL);
}

const struct node *itanium_enclosing_function(struct parser *p)
{
	return encoding(p, RETURN_HIDDEN);
}

static bool is_suffix_char(char c)
{
	return is_between(c, 'a', 'z') || is_digit(c) || c == '_';
}

/* Such as .cold or .isra.0 */
static const struct node *clone_suffixes(struct parser *p, const struct node *function)
{
	while (peek(p) == '.' && is_suffix_char(peek_at(p, 1))) {
		const char *start = p->pos++;

		while (is_suffix_char(peek(p)))
			p->pos++;
		while (peek(p) == '.' && is_digit(peek_at(p, 1)))
			for (p->pos++; is_digit(peek(p));)
				p->pos++;
		function =
			make_layout(p, "%1 [clone %2]", function, make_text(p, NODE_WORD, str_between(start, p->pos)));
	}
	return function;
}

/* Older compilers name a file's initializer after one of its symbols. */
static const struct node *keyed_function(struct parser *p)
{
	const char *layout = next_char(p) == 'I' ? "global constructors keyed to %1" : "global destructors keyed to %1";

	expect(p, '_');
	if (!peek(p))
		return parser_fail(p);
	return make_layout(p, layout, take_code(p, "_Z") ? itanium_encoding(p) : make_text(p, NODE_NAME, unparsed(p)),
			   NULL);
}

static const struct node *mangled_name(struct parser *p, bool with_signature)
{
	const struct node *symbol;

	if (take_code(p, "_GLOBAL__"))
		return keyed_function(p);
	if (!take_code(p, "_Z"))
		return parser_fail(p);
	if (!with_signature)
		return at_special_name(p) ? special_name(p) : itanium_name(p);
	symbol = clone_suffixes(p, encoding(p, RETURN_SHOWN));
	return unparsed(p).len ? parser_fail(p) : symbol;
}

const struct node *itanium_parse(struct parser *p, struct str name, bool with_signature)
{
	const struct node *tree;

	parser_start(p, name);
	tree = mangled_name(p, with_signature);
	if (p->failed && p->itanium.met_ambiguous_scope) {
		parser_start(p, name);
		p->itanium.has_old_scopes = true;
		tree = mangled_name(p, with_signature);
	}
	return p->failed ? NULL : tree;
}
