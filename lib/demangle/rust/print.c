/* The printers of the nodes that only Rust has. */
#include "base/parse.h"
#include "demangle/rust/rust.h"

static const struct {
	const char *code;
	char character;
} escapes[] = {
	{ "SP", '@' }, { "BP", '*' }, { "RF", '&' }, { "LT", '<' },
	{ "GT", '>' }, { "LP", '(' }, { "RP", ')' }, { "C", ',' },
};

/* What stands between two dollar signs. 0 if it is unknown, or not printable ASCII. */
static char unescape(struct str code)
{
	uint64_t value;

	for (size_t i = 0; i < COUNT_OF(escapes); i++)
		if (str_is(code, escapes[i].code))
			return escapes[i].character;
	if (code.len == 3 && code.data[0] == 'u' && parse_hex(str_from(code, 1), &value) && value >= ' ' &&
	    value <= '~')
		return (char)value;
	return 0;
}

void rust_print_escaped(struct printer *p, const struct node *node)
{
	/* The underscore only keeps an identifier from starting with an escape. */
	struct str rest = str_from(node->text, str_starts(node->text, "_$"));

	while (rest.len) {
		const char *end;
		size_t taken = 1;
		char c;

		if (str_starts(rest, "..")) {
			print_string(p, "::");
			taken = 2;
		} else if (rest.data[0] != '$') {
			while (taken < rest.len && rest.data[taken] != '$' && rest.data[taken] != '.')
				taken++;
			print_text(p, (struct str){ rest.data, taken });
		} else if ((end = memchr(rest.data + 1, '$', rest.len - 1)) &&
			   (c = unescape((struct str){ rest.data + 1, (size_t)(end - rest.data) - 1 }))) {
			print_char(p, c);
			taken = (size_t)(end - rest.data) + 1;
		} else {
			print_text(p, rest);
			return;
		}
		rest = str_from(rest, taken);
	}
}

/* Lifetimes are named in the order in which they are bound. */
static void print_lifetime_name(struct printer *p, uint64_t position)
{
	if (position < 26) {
		print_string(p, "'");
		print_char(p, (char)('a' + position));
	} else {
		print_string(p, "'_");
		print_decimal(p, position);
	}
}

void rust_print_binder(struct printer *p, const struct node *node)
{
	uint64_t outer = p->bound_lifetimes;

	for (uint64_t i = 0; i < node->number && !p->failed; i++) {
		print_string(p, i ? ", " : "for<");
		print_lifetime_name(p, p->bound_lifetimes++);
	}
	print_string(p, node->number ? "> " : "");
	print_node(p, node->child[0]);
	p->bound_lifetimes = outer;
}

void rust_print_lifetime(struct printer *p, const struct node *node)
{
	p->failed |= node->number > p->bound_lifetimes;
	if (node->number)
		print_lifetime_name(p, p->bound_lifetimes - node->number);
	else
		print_string(p, "'_");
}
