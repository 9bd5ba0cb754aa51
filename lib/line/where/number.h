/* Numbers of every type of field in one exact form, so that any two can be compared. */
#ifndef LINE_WHERE_NUMBER_H
#define LINE_WHERE_NUMBER_H

#include "base/parse.h"
#include "line/record.h"

struct number {
	uint64_t whole;
	uint32_t billionths;
	bool is_negative; /* never for 0 */
};

static inline struct number number_of(enum type type, uint64_t bits)
{
	bool is_negative = (type == TYPE_SIGNED || type == TYPE_HUNDREDTHS) && (int64_t)bits < 0;
	uint64_t size = is_negative ? -bits : bits;

	if (type == TYPE_TIME)
		return (struct number){ size / NS_PER_SECOND, (uint32_t)(size % NS_PER_SECOND), false };
	if (type == TYPE_HUNDREDTHS)
		return (struct number){ size / 100, (uint32_t)(size % 100) * (NS_PER_SECOND / 100), is_negative };
	return (struct number){ size, 0, is_negative };
}

/* Decimal with up to nine decimals, or hex after 0x; either after a minus. */
static inline bool number_parse(struct str text, struct number *number)
{
	bool has_minus = str_starts(text, "-");
	uint64_t bits;

	text = str_from(text, has_minus);
	if (parse_unsigned(text, &bits))
		*number = number_of(TYPE_UNSIGNED, bits);
	else if (parse_time(text, &bits))
		*number = number_of(TYPE_TIME, bits);
	else
		return false;
	number->is_negative = has_minus && bits;
	return true;
}

/* The number as a field of that type holds it; false if it cannot, or not exactly. */
static inline bool number_as_type(struct number number, enum type type, uint64_t *bits)
{
	uint32_t unit = type == TYPE_TIME ? 1 : type == TYPE_HUNDREDTHS ? NS_PER_SECOND / 100 : NS_PER_SECOND;
	bool is_signed = type == TYPE_SIGNED || type == TYPE_HUNDREDTHS;

	if (number.billionths % unit || __builtin_mul_overflow(number.whole, NS_PER_SECOND / unit, bits) ||
	    __builtin_add_overflow(*bits, number.billionths / unit, bits) ||
	    (is_signed ? *bits > INT64_MAX : number.is_negative))
		return false;
	*bits = number.is_negative ? -*bits : *bits;
	return true;
}

/* In two's complement. */
static inline uint64_t number_bits(struct number number)
{
	return number.is_negative ? -number.whole : number.whole;
}

/* Below, at or above 0, like strcmp(). */
static inline int number_compare(struct number a, struct number b)
{
	int order = a.whole != b.whole ? u64_compare(a.whole, b.whole) : u64_compare(a.billionths, b.billionths);

	if (a.is_negative != b.is_negative)
		return a.is_negative ? -1 : 1;
	return a.is_negative ? -order : order;
}

#endif
