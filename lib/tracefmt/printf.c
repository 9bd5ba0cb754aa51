#include "tracefmt/printf.h"

#include "tracefmt/ctype.h"

#define COUNT_MAX 1000000 /* further digits of a width or a precision add nothing */

static bool accept(struct str *format, char c)
{
	bool seen = format->len && format->data[0] == c;

	*format = str_from(*format, seen);
	return seen;
}

static bool is_one_of(char c, const char *set)
{
	return c && strchr(set, c);
}

static int32_t take_count(struct str *format)
{
	int32_t count = NOT_GIVEN;

	if (accept(format, '*'))
		return FROM_ARGUMENT;
	for (; format->len && is_digit(format->data[0]); *format = str_from(*format, 1))
		count = (count < 0 ? 0 : count < COUNT_MAX ? count * 10 : count) + format->data[0] - '0';
	return count;
}

static unsigned take_size(struct str *format, unsigned long_size)
{
	if (accept(format, 'h'))
		return accept(format, 'h') ? 1 : 2;
	if (accept(format, 'l'))
		return accept(format, 'l') ? 8 : long_size;
	if (accept(format, 'L'))
		return 8;
	return accept(format, 'z') || accept(format, 'Z') || accept(format, 't') ? long_size : 4;
}

/* Every letter and digit after %p belongs to it. */
static void take_form(struct str *format, struct conversion *c)
{
	for (size_t i = 0; format->len && (is_letter(*format->data) || is_digit(*format->data)); i++) {
		if (i < sizeof c->form - 1)
			c->form[i] = *format->data;
		*format = str_from(*format, 1);
	}
}

struct str next_conversion(struct str *format, unsigned long_size, struct conversion *c)
{
	static const char flags[] = "-0+ #";
	struct str before = str_split(format, '%');

	*c = (struct conversion){ .precision = NOT_GIVEN };
	for (; format->len && is_one_of(format->data[0], flags); *format = str_from(*format, 1))
		c->flags |= (uint8_t)BIT(strchr(flags, format->data[0]) - flags);
	c->width = take_count(format);
	/* A bare dot is no precision at all. */
	if (accept(format, '.'))
		c->precision = take_count(format);
	c->size = (uint8_t)take_size(format, long_size);
	if (!format->len || !is_one_of(format->data[0], "diuxXocsp%"))
		return before;
	c->letter = format->data[0];
	*format = str_from(*format, 1);
	if (c->letter == 'p') {
		c->size = (uint8_t)long_size;
		take_form(format, c);
	}
	return before;
}

void conversion_set_width(struct conversion *c, uint64_t argument)
{
	int64_t width = (int64_t)fit(argument, 4, true);

	c->flags |= width < 0 ? FLAG_LEFT : 0;
	c->width = (int32_t)size_min((uint64_t)(width < 0 ? -width : width), INT32_MAX);
}

void conversion_set_precision(struct conversion *c, uint64_t argument)
{
	int32_t precision = (int32_t)(uint32_t)argument;

	c->precision = precision < 0 ? 0 : precision;
}

bool conversion_reads_memory(const struct conversion *c)
{
	return c->letter == 'p' && is_one_of(c->form[0], "abdghimrtCDEGIMNORUV4");
}

static size_t shortfall(int32_t wanted, size_t len)
{
	size_t most = wanted < 0 ? 0 : size_min((size_t)wanted, WIDTH_MAX);

	return most > len ? most - len : 0;
}

static char *put_run(char *to, char c, size_t count)
{
	for (size_t i = 0; i < count; i += 8)
		memset(to + i, c, 8);
	return to + count;
}

char *justify(char *start, char *to, const struct conversion *c)
{
	size_t len = (size_t)(to - start), padding;

	if (c->precision >= 0)
		len = size_min((size_t)c->precision, len);
	padding = shortfall(c->width, len);
	if (c->flags & FLAG_LEFT || !padding)
		return put_run(start + len, ' ', padding);
	memmove(start + padding, start, len);
	memset(start, ' ', padding);
	return start + padding + len;
}

static char *put_magnitude(char *to, uint64_t number, char letter)
{
	char *end;

	if (letter == 'o') {
		for (unsigned left = (63 - (unsigned)__builtin_clzll(number | 1)) / 3 + 1; left; left--)
			*to++ = (char)('0' + (number >> (left - 1) * 3 & 7));
		return to;
	}
	if ((letter | 0x20) != 'x')
		return put_unsigned(to, number);
	end = put_bare_hex(to, number);
	for (; letter == 'X' && to < end; to++)
		*to = (char)(*to >= 'a' ? *to - 0x20 : *to);
	return end;
}

static char *put_number(char *to, const struct conversion *c, uint64_t number)
{
	char digits[PUT_MAX], prefix[2] = { '0', c->letter };
	bool is_signed = conversion_is_signed(c), is_negative;
	size_t len, prefix_len = 0, zeros, padding;

	number = fit(number, c->size, is_signed);
	is_negative = is_signed && (int64_t)number < 0;
	len = (size_t)(put_magnitude(digits, is_negative ? -number : number, c->letter) - digits);
	if (is_negative || (is_signed && c->flags & (FLAG_PLUS | FLAG_SPACE))) {
		prefix[0] = (char)(is_negative ? '-' : c->flags & FLAG_PLUS ? '+' : ' ');
		prefix_len = 1;
	} else if (c->flags & FLAG_PREFIX) {
		prefix_len = (c->letter | 0x20) == 'x' ? 2 : c->letter == 'o' && number;
	}
	zeros = shortfall(c->precision, len);
	padding = shortfall(c->width, prefix_len + zeros + len);
	if ((c->flags & (FLAG_LEFT | FLAG_ZEROS)) == FLAG_ZEROS) {
		zeros += padding;
		padding = 0;
	}
	to = put_run(to, ' ', c->flags & FLAG_LEFT ? 0 : padding);
	memcpy(to, prefix, 2);
	to = put_run(to + prefix_len, '0', zeros);
	memcpy(to, digits, sizeof digits);
	return put_run(to + len, ' ', c->flags & FLAG_LEFT ? padding : 0);
}

char *put_string(char *to, const struct print_env *env, struct value value)
{
	const struct str *known;

	if (value_is_absent(value))
		return PUT_LITERAL(to, UNKNOWN_TEXT);
	if (value.data)
		return put_clipped(to, env, str_to_nul(value.data, (size_t)value.number));
	known = traced_kernel_find_string(env->kernel, value.number);
	if (known)
		return put_clipped(to, env, *known);
	return value.number ? put_hex(to, value.number) : PUT_LITERAL(to, "(null)");
}

static char *put_pointer(char *to, const struct print_env *env, const struct conversion *c, uint64_t address)
{
	struct conversion as_hex = *c;
	char form = c->form[0], *end;

	address = fit(address, c->size, false);
	if (is_one_of(form, "sSfFB")) {
		end = put_symbol(to, env, address, form >= 'a' ? SYMBOL_MODULE : SYMBOL_MODULE | SYMBOL_OFFSET);
		return justify(to, end ? end : put_hex(to, address), c);
	}
	/* An error in a pointer. The kernel may have its name, which differs between architectures. */
	if (form == 'e' && -fit(address, c->size, true) - 1 < ERRNO_MAX)
		return justify(to, put_signed(to, (int64_t)fit(address, c->size, true)), c);
	if (conversion_reads_memory(c))
		return address ? PUT_LITERAL(to, UNKNOWN_TEXT) : PUT_LITERAL(to, "(null)");
	as_hex.letter = 'x';
	if (c->width == NOT_GIVEN) {
		as_hex.width = 2 * c->size;
		as_hex.flags |= FLAG_ZEROS;
	}
	return put_number(to, &as_hex, address);
}

char *put_conversion(char *to, const struct print_env *env, const struct conversion *c, struct value value)
{
	if (value_is_absent(value))
		return PUT_LITERAL(to, UNKNOWN_TEXT);
	if (value.data && conversion_reads_memory(c))
		return put_pointed_to(to, env, c, value_str(&value));
	if (value.data || c->letter == 's')
		return justify(to, put_string(to, env, value), c);
	if (c->letter == 'c') {
		*to = (char)value.number;
		return justify(to, to + 1, c);
	}
	return c->letter == 'p' ? put_pointer(to, env, c, value.number) : put_number(to, c, value.number);
}
