#include "base/parse.h"

#include "base/hex.h"
#include "base/simd.h"

static bool has_hex_prefix(struct str text)
{
	return text.len > 2 && text.data[0] == '0' && (text.data[1] | 0x20) == 'x';
}

bool parse_hex(struct str text, uint64_t *value)
{
	uint64_t v = 0;

	if (has_hex_prefix(text))
		text = str_from(text, 2);
	if (text.len == 16) {
		bool valid = simd_unhex(text.data, &v);

		*value = __builtin_bswap64(v);
		return valid;
	}
	for (size_t i = 0; i < text.len; i++) {
		unsigned digit = hex_digit(text.data[i]);

		if (digit > 15 || v >> 60)
			return false;
		v = v << 4 | digit;
	}
	*value = v;
	return text.len > 0;
}

static bool parse_decimal(struct str text, uint64_t *value)
{
	uint64_t v = 0;

	for (size_t i = 0; i < text.len; i++) {
		unsigned digit = (uint8_t)text.data[i] - (unsigned)'0';

		if (digit > 9 || (i >= 19 && v > (UINT64_MAX - digit) / 10))
			return false;
		v = v * 10 + digit;
	}
	*value = v;
	return text.len > 0;
}

bool parse_unsigned(struct str text, uint64_t *value)
{
	return has_hex_prefix(text) ? parse_hex(text, value) : parse_decimal(text, value);
}

bool parse_signed(struct str text, int64_t *value)
{
	bool negative = text.len && text.data[0] == '-';
	uint64_t magnitude;

	if (!parse_unsigned(str_from(text, negative), &magnitude) || magnitude > (uint64_t)INT64_MAX + negative)
		return false;
	*value = (int64_t)(negative ? -magnitude : magnitude);
	return true;
}

bool parse_fixed(struct str text, size_t decimals, uint64_t *value)
{
	uint64_t whole, fraction = 0, unit = 1;

	if (!parse_decimal(str_split(&text, '.'), &whole) || text.len > decimals)
		return false;
	if (text.len && !parse_decimal(text, &fraction))
		return false;
	for (size_t i = 0; i < decimals; i++) {
		unit *= 10;
		fraction *= i < text.len ? 1 : 10;
	}
	return !__builtin_mul_overflow(whole, unit, value) && !__builtin_add_overflow(*value, fraction, value);
}

bool parse_hex_bytes(struct str text, void *to)
{
	return 2 * take_hex_bytes(text, to) == text.len;
}
