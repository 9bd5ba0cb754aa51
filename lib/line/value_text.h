/* Values to text, as record lines and JSON spell them. */
#ifndef LINE_VALUE_TEXT_H
#define LINE_VALUE_TEXT_H

#include "base/escape.h"
#include "line/record.h"

/* The most that either spelling writes, scribbles included. Types before TYPE_FLAGS never need more than this: */
#define SCALAR_MAX (PUT_MAX + 2)

static inline size_t value_max(enum type type, const struct value *value)
{
	size_t len = (size_t)value->number;

	if (type < TYPE_FLAGS)
		return SCALAR_MAX;
	if (type == TYPE_FLAGS)
		return 65 * SCALAR_MAX;
	return SCALAR_MAX + (type >= TYPE_UNSIGNED_LIST ? 21 * len : type == TYPE_BYTES ? 2 * len : ESCAPED_MAX(len));
}

ALWAYS_INLINE char *put_name(char *to, const struct field *field, uint64_t number)
{
	if (number < field->word_count && field->words[number].len)
		return put_word(to, &field->words[number]);
	return put_unsigned(to, number);
}

static inline char *put_pci_id(char *to, uint64_t id)
{
	char digits[16];

	put_hex_digits(digits, (id & 0xff00) << 4 | (id & 0xf8) << 1 | (id & 7), 5);
	memcpy(to, digits, 2);
	to[2] = ':';
	memcpy(to + 3, digits + 2, 2);
	to[5] = '.';
	to[6] = digits[4];
	return to + 7;
}

ALWAYS_INLINE char *put_flags(char *to, const struct field *field, uint64_t flags, bool quoted)
{
	while (flags) {
		unsigned bit = take_lowest_bit(&flags);

		*to = '"';
		to += quoted;
		if (field->words && bit < field->word_count && field->words[bit].len)
			to = put_word(to, &field->words[bit]);
		else
			to = put_hex(to, BIT(bit));
		*to = '"';
		to += quoted;
		*to = ',';
		to += flags != 0;
	}
	return to;
}

char *put_compound(char *to, const struct field *field, const struct value *value);

/* As in a record line. */
ALWAYS_INLINE char *put_value(char *to, const struct field *field, const struct value *value)
{
	switch (field->type) {
	case TYPE_UNSIGNED:
		return put_unsigned(to, value->number);
	case TYPE_SIGNED:
		return put_signed(to, (int64_t)value->number);
	case TYPE_HEX:
		if (value->number >= 10)
			return put_hex(to, value->number);
		return put_unsigned(PUT_LITERAL(to, "0x"), value->number);
	case TYPE_ADDRESS:
		return put_address(to, value->number);
	case TYPE_TIME:
		return put_time(to, value->number);
	case TYPE_HUNDREDTHS:
		*to = '-';
		return (int64_t)value->number < 0 ? put_hundredths(to + 1, -value->number)
						  : put_hundredths(to, value->number);
	case TYPE_NAME:
		return put_name(to, field, value->number);
	case TYPE_PCI_ID:
		return put_pci_id(to, value->number);
	case TYPE_TEXT:
	case TYPE_WORDS:
		return escape(to, value_str(value), ESCAPE_VALUE);
	case TYPE_FLAGS:
		return put_flags(to, field, value->number, false);
	default:
		return put_compound(to, field, value);
	}
}

/* Rare fields come last, so after the common ones, and now and then from there, it pays to ask whether any is left. */
ALWAYS_INLINE bool is_checkpoint(size_t field)
{
	enum { COMMON_FIELDS = 11, INTERVAL = 16 };

	return field % INTERVAL == COMMON_FIELDS;
}

/*
 * The fields of a record line. Given a constant table, the loop unrolls into straight code with a branch of its own
 * for each field, which is twice as fast as a loop that asks each field its type.
 */
ALWAYS_INLINE char *put_field_range(char *to, const struct field *fields, size_t first, size_t end,
				    const struct record *r)
{
	uint64_t present = r->present;

#pragma GCC unroll 64
	for (size_t i = first; i < end; i++) {
		if (is_checkpoint(i) && !(present >> i))
			break;
		if (!(present >> i & 1))
			continue;
		memcpy(to, fields[i].label.text, fields[i].label.len <= 8 ? 8 : fields[i].label.len <= 16 ? 16 : 31);
		to = put_value(to + fields[i].label.len, &fields[i], &r->values[i]);
	}
	return to;
}

ALWAYS_INLINE char *put_fields(char *to, const struct field *fields, size_t count, const struct record *r)
{
	return put_field_range(to, fields, 0, count, r);
}

char *put_json_compound(char *to, const struct field *field, const struct value *value);

ALWAYS_INLINE char *put_json_value(char *to, const struct field *field, const struct value *value)
{
	const unsigned bare = 1U << TYPE_UNSIGNED | 1U << TYPE_SIGNED | 1U << TYPE_TIME | 1U << TYPE_HUNDREDTHS;
	bool is_quoted = !(bare >> field->type & 1);

	if (field->type >= TYPE_FLAGS)
		return put_json_compound(to, field, value);
	*to = '"';
	to = put_value(to + is_quoted, field, value);
	*to = '"';
	return to + is_quoted;
}

#endif
