/* _ZN, the parts of a path, a last part that is a hash, and E. */
#include "demangle/rust/rust.h"

#define HASH_DIGITS 16
/* With fewer different digits, it is more likely a C++ name than a hash. */
#define HASH_VARIETY 5

static bool is_hash(struct str part)
{
	unsigned seen = 0;

	if (part.len != 1 + HASH_DIGITS || part.data[0] != 'h')
		return false;
	for (size_t i = 1; i < part.len; i++) {
		if (!is_digit(part.data[i]) && !is_between(part.data[i], 'a', 'f'))
			return false;
		seen |= 1U << hex_digit(part.data[i]);
	}
	return __builtin_popcount(seen) >= HASH_VARIETY;
}

const struct node *rust_parse_legacy(struct parser *p, struct str name)
{
	const struct node *path = NULL, *whole = NULL;
	struct str part = str_of("");

	parser_start(p, name);
	if (!take_code(p, "_ZN"))
		return NULL;
	while (is_between(peek(p), '1', '9')) {
		const struct node *last;

		part = parse_bytes(p, parse_decimal(p));
		last = make_text(p, NODE_ESCAPED, part);
		path = whole;
		whole = path ? make_node(p, NODE_SCOPED, path, last) : last;
	}
	if (!take(p, 'E') || (peek(p) && peek(p) != '.') || !path || !is_hash(part))
		return NULL;
	return make_node(p, NODE_FORMS, whole, path);
}
