#include "base/escape.h"

#include "base/put.h"

size_t utf8_length(struct str text)
{
	static const uint32_t least[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	uint8_t lead = (uint8_t)text.data[0];
	size_t len = lead < 0xc0 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf8 ? 4 : 0;
	uint32_t code = lead & 0x7fU >> len;

	if (!len || len > text.len)
		return 0;
	for (size_t i = 1; i < len; i++) {
		if (((uint8_t)text.data[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | ((uint8_t)text.data[i] & 0x3fU);
	}
	return code >= least[len] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? len : 0;
}

static inline char *put_byte(char *to, uint8_t byte)
{
	to[0] = "0123456789abcdef"[byte >> 4];
	to[1] = "0123456789abcdef"[byte & 15];
	return to + 2;
}

static inline char *escape_byte(char *to, uint8_t byte, bool is_character, enum escape_style style)
{
	if (style != ESCAPE_QUOTED)
		return put_byte(PUT_LITERAL(to, "\\x"), byte);
	if (byte == '"' || byte == '\\')
		return put_bytes(PUT_LITERAL(to, "\\"), &byte, 1);
	return put_byte(is_character ? PUT_LITERAL(to, "\\u00") : PUT_LITERAL(to, "\\\\x"), byte);
}

char *escape_bytewise(char *to, struct str text, enum escape_style style)
{
	struct escape_rule rule = escape_rule_of(style);

	for (size_t i = 0, len; i < text.len; i += len) {
		uint8_t byte;
		char c;

		if (text.len - i >= 16) {
			len = simd_find_odd(text.data + i, rule.lowest, rule.first, rule.second);
			memcpy(to, text.data + i, 16);
			to += len;
			if (len == 16)
				continue;
			i += len;
		}
		c = text.data[i];
		byte = (uint8_t)c;
		len = 1;
		if (byte < 0x80) {
			if (c < rule.lowest || byte == 0x7f || c == rule.first || c == rule.second)
				to = escape_byte(to, byte, true, style);
			else
				*to++ = c;
		} else if (!(len = utf8_length(str_from(text, i)))) {
			to = escape_byte(to, byte, false, style);
			len = 1;
		} else if (byte == 0xc2 && (uint8_t)text.data[i + 1] < 0xa0) {
			/* U+0080 to U+009F are controls too, and terminals obey them. */
			if (style != ESCAPE_QUOTED)
				to = escape_byte(to, byte, true, style);
			to = escape_byte(to, (uint8_t)text.data[i + 1], true, style);
		} else {
			to = put_bytes(to, text.data + i, len);
		}
	}
	return to;
}

char *unescape(char *to, struct str text)
{
	const char *from = text.data;

	if (to == from && !memchr(from, '\\', text.len))
		return to + text.len;
	for (size_t i = 0; i < text.len; i++) {
		if (from[i] == '\\' && i + 3 < text.len && (from[i + 1] | 0x20) == 'x' &&
		    (hex_digit(from[i + 2]) | hex_digit(from[i + 3])) < 16) {
			*to++ = (char)(hex_digit(from[i + 2]) << 4 | hex_digit(from[i + 3]));
			i += 3;
		} else {
			*to++ = from[i];
		}
	}
	return to;
}
