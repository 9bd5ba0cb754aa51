/* Identifiers beyond ASCII in v0 names: RFC 3492, with an underscore as the delimiter. */
#include "demangle/rust/rust.h"

enum { BASE = 36, T_MIN = 1, T_MAX = 26, SKEW = 38, DAMP = 700, INITIAL_BIAS = 72, INITIAL_CHARACTER = 0x80 };

#define LAST_CHARACTER 0x10ffff
#define PUNYCODE_LIMIT 1024 /* characters in one identifier */

/* A number of variable length, whose last digit is the first one below its threshold. */
static bool take_delta(struct str *rest, uint64_t bias, uint64_t *delta)
{
	*delta = 0;
	for (uint64_t k = BASE, weight = 1; rest->len && weight <= UINT32_MAX; k += BASE) {
		uint64_t threshold = k <= bias ? T_MIN : k >= bias + T_MAX ? T_MAX : k - bias, digit;
		char c = rest->data[0];

		if (!is_between(c, 'a', 'z') && !is_digit(c))
			return false;
		digit = (uint64_t)(c >= 'a' ? c - 'a' : c - '0' + 26);
		*rest = str_from(*rest, 1);
		*delta += digit * weight;
		if (digit < threshold)
			return true;
		weight *= BASE - threshold;
	}
	return false;
}

static uint64_t next_bias(uint64_t delta, size_t count, bool is_first)
{
	uint64_t bias = 0;

	delta /= is_first ? DAMP : 2;
	for (delta += delta / count; delta > (BASE - T_MIN) * T_MAX / 2; delta /= BASE - T_MIN)
		bias += BASE;
	return bias + (BASE - T_MIN + 1) * delta / (delta + SKEW);
}

/* Returns the number of characters, or 0 if the text is not valid or holds too many. */
static size_t decode(struct str text, uint32_t characters[PUNYCODE_LIMIT])
{
	const char *delimiter = memrchr(text.data, '_', text.len);
	size_t ascii = delimiter ? (size_t)(delimiter - text.data) : 0, count;
	struct str rest = str_from(text, delimiter ? ascii + 1 : 0);
	uint64_t character = INITIAL_CHARACTER, bias = INITIAL_BIAS, position = 0, delta;

	if (ascii > PUNYCODE_LIMIT)
		return 0;
	for (count = 0; count < ascii; count++)
		characters[count] = (uint8_t)text.data[count];
	for (; rest.len; position++) {
		if (count++ == PUNYCODE_LIMIT || !take_delta(&rest, bias, &delta))
			return 0;
		bias = next_bias(delta, count, count == ascii + 1);
		character += (position + delta) / count;
		position = (position + delta) % count;
		if (character > LAST_CHARACTER || (character >= 0xd800 && character <= 0xdfff))
			return 0;
		memmove(characters + position + 1, characters + position,
			(count - 1 - (size_t)position) * sizeof *characters);
		characters[position] = (uint32_t)character;
	}
	return count;
}

static void print_utf8(struct printer *p, uint32_t c)
{
	static const uint8_t first_bytes[] = { 0x00, 0xc0, 0xe0, 0xf0 };
	unsigned more = (unsigned)((c >= 0x80) + (c >= 0x800) + (c >= 0x10000));

	print_char(p, (char)(first_bytes[more] | c >> 6 * more));
	while (more--)
		print_char(p, (char)(0x80 | (c >> 6 * more & 0x3f)));
}

void rust_print_punycode(struct printer *p, const struct node *node)
{
	uint32_t characters[PUNYCODE_LIMIT];
	size_t count = decode(node->text, characters);

	p->failed |= !count;
	for (size_t i = 0; i < count; i++)
		print_utf8(p, characters[i]);
}
