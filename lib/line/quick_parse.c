#include "line/quick_parse.h"

#include "line/value_parse.h"

/* Each scan takes a position in the line and returns the one after its value, or NULL. No value holds a line's end. */

#define EACH_BYTE 0x0101010101010101U

/* The value of digits that were moved to the top of the word, first digit lowest. */
ALWAYS_INLINE uint64_t value_of_lanes(uint64_t lanes)
{
	lanes = (lanes * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ff;
	lanes = (lanes * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffff;
	return (lanes * ((uint64_t)10000 << 32 | 1)) >> 32;
}

/* Eight digits at once, and up to 19. */
ALWAYS_INLINE const char *scan_decimal(const char *at, uint64_t *number)
{
	uint64_t lanes = load64(at, false) ^ '0' * EACH_BYTE;
	uint64_t others = ((lanes + (0x80 - 10) * EACH_BYTE) | lanes) & 0x80 * EACH_BYTE;
	size_t len = others ? (size_t)__builtin_ctzll(others) / 8 : 8;

	if (UNLIKELY(!len))
		return NULL;
	*number = value_of_lanes(lanes << (64 - 8 * len));
	for (; !others && len < 19 && is_digit(at[len]); len++)
		*number = *number * 10 + (uint64_t)(at[len] - '0');
	return at + len;
}

ALWAYS_INLINE bool has_hex_prefix(const char *at)
{
	return !memcmp(at, "0x", 2);
}

ALWAYS_INLINE const char *scan_hex(const char *at, uint64_t *number)
{
	size_t len = 2;

	*number = 0;
	if (!has_hex_prefix(at))
		return NULL;
	for (unsigned digit; len < 18 && (digit = hex_digit(at[len])) < 16; len++)
		*number = *number << 4 | digit;
	return len > 2 ? at + len : NULL;
}

ALWAYS_INLINE const char *scan_address(const char *at, uint64_t *number)
{
	uint64_t bytes;

	if (!has_hex_prefix(at) || !simd_unhex(at + 2, &bytes))
		return NULL;
	*number = __builtin_bswap64(bytes);
	return at + 18;
}

ALWAYS_INLINE const char *scan_addresses(const char *at, struct value *value, char **store)
{
	char *to = *store;

	for (uint64_t address; (at = scan_address(at, &address)); at++) {
		store64(to, address, HOST_IS_BIG);
		to += 8;
		if (*at != ',')
			break;
	}
	*value = (struct value){ (size_t)(to - *store) / 8, *store };
	*store = to;
	return at;
}

ALWAYS_INLINE const char *scan_bytes(const char *at, const char *end, struct value *value, char **store)
{
	size_t len = take_hex_bytes(span_between(at, end), *store);

	*value = (struct value){ len, *store };
	*store += len;
	return at + 2 * len;
}

/* ASCII without an escape. */
ALWAYS_INLINE const char *scan_plain(const char *at)
{
	size_t len;

	do
		at += len = simd_find_odd(at, '!', '\\', '\\');
	while (len == 16);
	return at;
}

ALWAYS_INLINE bool has_word(const char *at, const struct word *word)
{
	size_t same = simd_mismatch(at, word->text);

	return same >= word->len || (same == 16 && 16 + simd_mismatch(at + 16, word->text + 16) >= word->len);
}

/* For the rarer types, and for text with escapes. */
NEVER_INLINE const char *scan_any(const char *at, const struct field *field, struct value *value, char **store)
{
	const char *end = at;
	size_t len;

	do
		end += len = simd_find_low(end);
	while (len == 16);
	return parse_value(span_between(at, end), field, value, store) ? end : NULL;
}

ALWAYS_INLINE const char *scan_name(const char *at, const struct field *field, uint8_t *last, struct value *value,
				    char **store)
{
	const struct word *expected = &field->words[*last];

	value->number = *last;
	if (expected->len && has_word(at, expected) && (uint8_t)at[expected->len] <= ' ')
		return at + expected->len;
	at = scan_any(at, field, value, store);
	*last = value->number < size_min(field->word_count, UINT8_MAX) ? (uint8_t)value->number : 0;
	return at;
}

ALWAYS_INLINE const char *scan_text(const char *at, const struct field *field, struct value *value, char **store)
{
	const char *end = scan_plain(at);

	*value = (struct value){ (size_t)(end - at), at };
	return UNLIKELY((uint8_t)*end > ' ') ? scan_any(at, field, value, store) : end;
}

ALWAYS_INLINE const char *scan_value(const char *at, const char *end, const struct field *field, uint8_t *last_word,
				     struct value *value, char **store)
{
	switch (field->type) {
	case TYPE_UNSIGNED:
		return scan_decimal(at, &value->number);
	case TYPE_HEX:
		return scan_hex(at, &value->number);
	case TYPE_ADDRESS:
		return scan_address(at, &value->number);
	case TYPE_NAME:
		return scan_name(at, field, last_word, value, store);
	case TYPE_TEXT:
	case TYPE_WORDS:
		return scan_text(at, field, value, store);
	case TYPE_BYTES:
		return scan_bytes(at, end, value, store);
	case TYPE_ADDRESS_LIST:
		return scan_addresses(at, value, store);
	default:
		return scan_any(at, field, value, store);
	}
}

size_t quick_parse_fields(struct line_habit *habit, struct span *line, struct record *r, char **store)
{
	const struct field *fields = habit->kind->fields;
	const char *at = line->data, *end = at + line->len;
	size_t count = habit->kind->field_count, next = 0;
	uint64_t present = 0;

	while (at < end && next < count) {
		size_t i = next + habit->skipped[next];
		char *stored = *store;
		const char *after;

		if (UNLIKELY(!has_word(at, &fields[i].label))) {
			for (i = next; i < count && !has_word(at, &fields[i].label);)
				i++;
			if (i == count)
				break;
			habit->skipped[next] = (uint8_t)(i - next);
		}
		after = scan_value(at + fields[i].label.len, end, &fields[i], &habit->word[i], &r->values[i], store);
		if (UNLIKELY(!after || (after != end && *after != ' '))) {
			*store = stored;
			break;
		}
		present |= BIT(i);
		at = after;
		next = i + 1;
	}
	r->present = present;
	*line = span_between(at, end);
	return next;
}

/* With the blank before it. */
ALWAYS_INLINE const char *scan_id(const char *at, int64_t *id)
{
	uint64_t number;

	if (!at || *at != ' ')
		return NULL;
	if (at[1] == '-')
		return at + 2;
	at = scan_decimal(at + 1, &number);
	if (!at || number > INT64_MAX)
		return NULL;
	*id = (int64_t)number;
	return at;
}

ALWAYS_INLINE const char *scan_time(const char *at, uint64_t *time)
{
	uint64_t seconds, fraction;

	if (*at == '-')
		return at + 1;
	at = scan_decimal(at, &seconds);
	if (!at || *at != '.' || seconds >= UINT64_MAX / NS_PER_SECOND || scan_decimal(at + 1, &fraction) != at + 10)
		return NULL;
	*time = seconds * NS_PER_SECOND + fraction;
	return at + 10;
}

bool quick_parse_columns(const struct kind *kind, struct span *line, struct record *r)
{
	const char *at = line->data, *end = at + line->len;

	if (!has_word(at, &kind->name) || at[kind->name.len] != ' ')
		return false;
	record_start(r, kind);
	at = scan_id(scan_id(scan_id(scan_time(at + kind->name.len + 1, &r->time), &r->cpu), &r->pid), &r->tid);
	if (!at || (at != end && *at != ' '))
		return false;
	*line = span_between(at, end);
	return true;
}
