/* The v0 scheme. Functions are named after the productions in the rustc book's chapter on the symbol format. */
#include "demangle/rust/rust.h"

static const char *const basic_types['z' + 1] = {
	['a'] = "i8",	 ['b'] = "bool",  ['c'] = "char", ['d'] = "f64", ['e'] = "str",	 ['f'] = "f32",	 ['h'] = "u8",
	['i'] = "isize", ['j'] = "usize", ['l'] = "i32",  ['m'] = "u32", ['n'] = "i128", ['o'] = "u128", ['p'] = "_",
	['s'] = "i16",	 ['t'] = "u16",	  ['u'] = "()",	  ['v'] = "...", ['x'] = "i64",	 ['y'] = "u64",	 ['z'] = "!",
};

#define SIGNED_TYPES "aslxni"
#define UNSIGNED_TYPES "htmyoj"

/* These layouts are also recognised, by their addresses. */
static const char generic[] = "%1<%2>", nested[] = "%1::%2";

static const struct node *path(struct parser *p);
static const struct node *type(struct parser *p);
static const struct node *constant(struct parser *p);

/* "_" is 0, "0_" is 1, and so on. */
static uint64_t base62(struct parser *p)
{
	static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
	uint64_t value = 0;

	if (take(p, '_'))
		return 0;
	while (more_before(p, '_')) {
		const char *digit = memchr(digits, next_char(p), sizeof digits - 1);

		if (!digit || __builtin_mul_overflow(value, 62, &value) ||
		    __builtin_add_overflow(value, digit - digits, &value))
			parser_fail(p);
	}
	return value + 1;
}

/* 0 if the tag is not there. */
static uint64_t tagged_number(struct parser *p, char tag)
{
	return take(p, tag) ? base62(p) + 1 : 0;
}

static const struct node *identifier(struct parser *p)
{
	enum node_kind kind = take(p, 'u') ? NODE_PUNYCODE : NODE_NAME;
	uint64_t length;

	if (!is_digit(peek(p)))
		return parser_fail(p);
	length = take(p, '0') ? 0 : parse_decimal(p);
	take(p, '_');
	return make_text(p, kind, parse_bytes(p, length));
}

/* A back-reference gives the offset of an earlier path, type or constant, so each is kept under its offset. */
static const struct node *referable(struct parser *p, production *parse)
{
	size_t offset = (size_t)(p->pos - p->start);
	const struct node *node;

	if (take(p, 'B')) {
		uint64_t target = base62(p);

		node = target < offset && p->referable.items[target] ? p->referable.items[target] : parser_fail(p);
	} else {
		node = parse_nested(p, parse);
	}
	return p->referable.items[offset] = node;
}

static const struct node *lifetime(struct parser *p, uint64_t index)
{
	return with_number(make_node(p, NODE_LIFETIME, NULL, NULL), index);
}

static const struct node *generic_arg(struct parser *p)
{
	if (take(p, 'L'))
		return lifetime(p, base62(p));
	return take(p, 'K') ? constant(p) : type(p);
}

static const struct node *crate_root(struct parser *p)
{
	uint64_t disambiguator = tagged_number(p, 's');
	const struct node *name = identifier(p);

	return make_node(p, NODE_FORMS, with_number(make_layout(p, "%1[%x]", name, NULL), disambiguator), name);
}

/* A namespace with a capital letter holds what the compiler makes, such as closures. */
static const struct node *nested_path(struct parser *p)
{
	char namespace = next_char(p);
	const struct node *parent = path(p), *name, *sort;
	uint64_t disambiguator = tagged_number(p, 's');

	name = identifier(p);
	if (is_between(namespace, 'a', 'z'))
		return name->text.len ? make_layout(p, nested, parent, name) : parent;
	if (!is_between(namespace, 'A', 'Z'))
		return parser_fail(p);
	if (namespace == 'C' || namespace == 'S')
		sort = make_word(p, namespace == 'C' ? "closure" : "shim");
	else
		sort = with_number(make_layout(p, "%C", NULL, NULL), (uint64_t) namespace);
	name = with_number(make_layout(p, name->text.len ? "{%1:%2#%n}" : "{%1#%n}", sort, name), disambiguator);
	return make_layout(p, nested, parent, name);
}

static const struct node *new_path(struct parser *p)
{
	char tag = next_char(p);
	const struct node *first;

	/* Where an impl stands is not shown. */
	if (tag == 'M' || tag == 'X') {
		tagged_number(p, 's');
		path(p);
	}
	switch (tag) {
	case 'C':
		return crate_root(p);
	case 'N':
		return nested_path(p);
	case 'M':
		return make_layout(p, "<%1>", type(p), NULL);
	case 'X':
	case 'Y':
		first = type(p);
		return make_layout(p, "<%1 as %2>", first, path(p));
	case 'I':
		first = path(p);
		return make_layout(p, generic, first, parse_list(p, generic_arg, 'E'));
	default:
		return parser_fail(p);
	}
}

static const struct node *path(struct parser *p)
{
	return referable(p, new_path);
}

/* The path of a value has :: before its generic arguments. Its nodes are copied, as types may share them. */
static const struct node *as_value(struct parser *p, const struct node *node)
{
	struct node top = { .child = { node } }, *copy = &top;

	for (; !p->failed && (node->text.data == generic || node->text.data == nested); node = node->child[0]) {
		struct node *next = make_layout(p, node->text.data == generic ? "%1::<%2>" : nested, node->child[0],
						node->child[1]);

		copy->child[0] = next;
		copy = next;
	}
	return top.child[0];
}

static const struct node *with_binder(struct parser *p, production *parse)
{
	uint64_t count = tagged_number(p, 'G');

	return with_number(make_node(p, NODE_BINDER, parse(p), NULL), count);
}

/* The dashes in its name are mangled as underscores. */
static const struct node *abi(struct parser *p)
{
	struct str rest = take(p, 'C') ? str_of("C") : identifier(p)->text;
	const struct node *name = make_text(p, NODE_WORD, str_split(&rest, '_'));

	while (rest.len)
		name = make_layout(p, "%1-%2", name, make_text(p, NODE_WORD, str_split(&rest, '_')));
	return name;
}

static const struct node *fn_sig(struct parser *p)
{
	const struct node *prefix = take(p, 'U') ? make_word(p, "unsafe ") : NULL, *function;

	if (take(p, 'K'))
		prefix = make_layout(p, "%1extern \"%2\" ", prefix, abi(p));
	function = make_layout(p, "%1fn(%2)", prefix, parse_list(p, type, 'E'));
	return take(p, 'u') ? function : make_layout(p, "%1 -> %2", function, type(p));
}

/* Its associated types join its generic arguments. */
static const struct node *dyn_trait(struct parser *p)
{
	const struct node *trait = path(p), *args;

	while (take(p, 'p')) {
		const struct node *name = identifier(p);

		args = make_layout(p, "%1 = %2", name, take(p, 'K') ? constant(p) : type(p));
		if (trait->text.data == generic)
			trait = make_layout(p, generic, trait->child[0],
					    make_layout(p, "%1, %2", trait->child[1], args));
		else
			trait = make_layout(p, generic, trait, args);
	}
	return trait;
}

static const struct node *dyn_traits(struct parser *p)
{
	const struct node *sum = NULL;

	while (more_before(p, 'E'))
		sum = make_layout(p, sum ? "%1 + %2" : "%2", sum, dyn_trait(p));
	return sum;
}

static const struct node *dyn_type(struct parser *p)
{
	const struct node *bounds = with_binder(p, dyn_traits);
	uint64_t index;

	expect(p, 'L');
	index = base62(p);
	return make_layout(p, index ? "dyn %1 + %2" : "dyn %1", bounds, lifetime(p, index));
}

static const struct node *reference(struct parser *p, const char *layout)
{
	uint64_t index = take(p, 'L') ? base62(p) : 0;
	const struct node *prefix = index ? make_layout(p, "%1 ", lifetime(p, index), NULL) : NULL;

	return make_layout(p, layout, prefix, type(p));
}

static const struct node *new_type(struct parser *p)
{
	const struct node *inner;
	char tag;

	if (is_one_of(peek(p), "CNMXYI"))
		return new_path(p);
	switch (tag = next_char(p)) {
	case 'A':
		inner = type(p);
		return make_layout(p, "[%1; %2]", inner, constant(p));
	case 'S':
		return make_layout(p, "[%1]", type(p), NULL);
	case 'T':
		inner = parse_list(p, type, 'E');
		return make_layout(p, inner && !inner->child[1] ? "(%1,)" : "(%1)", inner, NULL);
	case 'R':
		return reference(p, "&%1%2");
	case 'Q':
		return reference(p, "&%1mut %2");
	case 'P':
		return make_layout(p, "*const %1", type(p), NULL);
	case 'O':
		return make_layout(p, "*mut %1", type(p), NULL);
	case 'F':
		return with_binder(p, fn_sig);
	case 'D':
		return dyn_type(p);
	default:
		if (!is_between(tag, 'a', 'z') || !basic_types[(size_t)tag])
			return parser_fail(p);
		return make_word(p, basic_types[(size_t)tag]);
	}
}

static const struct node *type(struct parser *p)
{
	return referable(p, new_type);
}

static const char *character_layout(uint64_t c)
{
	if (c == '\t' || c == '\n' || c == '\r')
		return c == '\t' ? "'\\t'" : c == '\n' ? "'\\n'" : "'\\r'";
	return c > ' ' && c < '~' ? "'%C'" : "'\\u{%x}'";
}

static const struct node *const_data(struct parser *p, char type_tag)
{
	const struct node *sign = is_one_of(type_tag, SIGNED_TYPES) && take(p, 'n') ? make_word(p, "-") : NULL;
	const char *start = p->pos;
	uint64_t value = 0;
	struct str digits;

	while (is_digit(peek(p)) || is_between(peek(p), 'a', 'f'))
		value = value << 4 | hex_digit(next_char(p));
	digits = str_between(start, p->pos);
	expect(p, '_');
	if (!digits.len)
		return parser_fail(p);
	if (type_tag == 'b')
		return digits.len == 1 && value <= 1 ? make_word(p, value ? "true" : "false") : parser_fail(p);
	if (type_tag == 'c')
		return digits.len <= 6 ? with_number(make_layout(p, character_layout(value), NULL, NULL), value)
				       : parser_fail(p);
	if (digits.len > 2 * sizeof value)
		return make_layout(p, "%10x%2", sign, make_text(p, NODE_WORD, digits));
	return with_number(make_layout(p, "%1%n", sign, NULL), value);
}

static const struct node *new_constant(struct parser *p)
{
	char tag = next_char(p);
	const struct node *value;

	if (tag == 'p')
		return make_word(p, "_");
	if (!is_one_of(tag, SIGNED_TYPES UNSIGNED_TYPES "bc"))
		return parser_fail(p);
	value = const_data(p, tag);
	return make_node(p, NODE_FORMS, make_layout(p, "%1: %2", value, make_word(p, basic_types[(size_t)tag])), value);
}

static const struct node *constant(struct parser *p)
{
	return referable(p, new_constant);
}

const struct node *rust_parse_v0(struct parser *p, struct str name)
{
	struct str rest = str_from(name, strlen("_R")), symbol = str_split(&rest, '.');
	const struct node *tree;

	parser_start(p, symbol);
	ARRAY_RESERVE(&p->referable, symbol.len + 1);
	memset(p->referable.items, 0, (symbol.len + 1) * sizeof *p->referable.items);
	tree = as_value(p, path(p));
	/* The crate that instantiated it is not shown. */
	if (unparsed(p).len)
		path(p);
	return p->failed || unparsed(p).len ? NULL : tree;
}
