#include "line/quick_parse.h"

#include "base/input.h"
#include "line/value_parse.h"

/* Each scan takes a position in the line and returns the one after its value, or NULL. No value holds a line's end. */

#define EACH_BYTE 0x0101010101010101U

ALWAYS_INLINE uint64_t digit_lanes(const char *at)
{
	return load64(at, false) ^ '0' * EACH_BYTE;
}

/* The lowest bit that is set lies in the first lane that holds no digit. */
ALWAYS_INLINE uint64_t other_lanes(uint64_t lanes)
{
	return ((lanes + (0x80 - 10) * EACH_BYTE) | lanes) & 0x80 * EACH_BYTE;
}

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
	uint64_t lanes = digit_lanes(at), others = other_lanes(lanes);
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

ALWAYS_INLINE const char *scan_addresses(const char *at, const char *end, struct value *value, char **store)
{
	size_t count = take_addresses(str_between(at, end), *store);

	*value = (struct value){ count, *store };
	*store += 8 * count;
	return count ? at + count * (ADDRESS_TEXT_SIZE + 1) - 1 : NULL;
}

ALWAYS_INLINE const char *scan_bytes(const char *at, const char *end, struct value *value, char **store)
{
	size_t len = take_hex_bytes(str_between(at, end), *store);

	*value = (struct value){ len, *store };
	*store += len;
	return at + 2 * len;
}

/* ASCII without an escape. */
ALWAYS_INLINE const char *scan_plain(const char *at)
{
	size_t len;

	while ((len = simd_find_odd(at, '!', '\\', '\\')) == 16)
		at += 16;
	return at + len;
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
	return parse_value(str_between(at, end), field, value, store) ? end : NULL;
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
		return scan_addresses(at, end, value, store);
	default:
		return scan_any(at, field, value, store);
	}
}

/* With the blank before it. */
ALWAYS_INLINE const char *scan_id(const char *at, int64_t *id)
{
	uint64_t number;

	if (!at || *at != ' ')
		return NULL;
	*id = NO_ID;
	if (at[1] == '-')
		return at + 2;
	at = scan_decimal(at + 1, &number);
	if (!at || number > INT64_MAX)
		return NULL;
	*id = (int64_t)number;
	return at;
}

#define FRACTION_DIGITS 9

ALWAYS_INLINE const char *scan_fraction(const char *at, uint64_t seconds, uint64_t *time)
{
	uint64_t lanes = digit_lanes(at);

	*time = seconds * NS_PER_SECOND + value_of_lanes(lanes) * 10 + (uint64_t)(at[8] - '0');
	return other_lanes(lanes) || !is_digit(at[8]) ? NULL : at + FRACTION_DIGITS;
}

/* The kind and the time. */
ALWAYS_INLINE const char *scan_head(const char *at, const struct kind *kind, uint64_t *time)
{
	uint64_t seconds;

	if (!has_word(at, &kind->name) || at[kind->name.len] != ' ')
		return NULL;
	at += kind->name.len + 1;
	*time = NO_TIME;
	if (*at == '-')
		return at + 1;
	at = scan_decimal(at, &seconds);
	return !at || *at != '.' || seconds >= UINT64_MAX / NS_PER_SECOND ? NULL : scan_fraction(at + 1, seconds, time);
}

/* A place in the line, and the one that goes with it in the last. */
struct line_scan {
	const char *at, *end, *old;
	const char *horizon; /* for comparing, as lines that repeat would be the same to the end of the text */
	size_t same;	     /* bytes from there on; it may count some past the line's end */
};

ALWAYS_INLINE void compare(struct line_scan *w)
{
	size_t len;

	/* By steps of a known size, so that no load waits for the one before. */
	for (w->same = 0;
	     (len = simd_mismatch(w->at + w->same, w->old + w->same)) == 16 && w->at + w->same < w->horizon;)
		w->same += 16;
	w->same += len;
}

ALWAYS_INLINE bool skip_if_same(struct line_scan *w, const struct segment *segment)
{
	if (w->same < segment->match_len)
		return false;
	w->at += segment->len;
	w->old += segment->len;
	w->same -= segment->len;
	return true;
}

/* Makes the segment what was scanned, unless that failed or stopped short of a blank or the line's end. */
ALWAYS_INLINE bool take_segment(struct line_scan *w, struct segment *segment, const char *after)
{
	if (UNLIKELY(!after || (*after != ' ' && !line_break_at(after))))
		return false;
	w->old += segment->len;
	segment->len = (uint32_t)(after - w->at);
	segment->match_len = segment->len + 1;
	w->at = after;
	return true;
}

ALWAYS_INLINE bool take_columns(struct line_scan *w, struct last_line *last, const struct kind *kind, struct record *r)
{
	compare(w);
	if (!skip_if_same(w, &last->head)) {
		bool has_same_second = r->time != NO_TIME && w->same + FRACTION_DIGITS >= last->head.len;

		if (!take_segment(w, &last->head,
				  has_same_second ? scan_fraction(w->at + last->head.len - FRACTION_DIGITS,
								  r->time / NS_PER_SECOND, &r->time)
						  : scan_head(w->at, kind, &r->time)))
			return false;
		compare(w);
	}
	if (!skip_if_same(w, &last->ids)) {
		if (!take_segment(w, &last->ids, scan_id(scan_id(scan_id(w->at, &r->cpu), &r->pid), &r->tid)))
			return false;
		compare(w);
	}
	return true;
}

/* The line has the key of the segment's field. */
ALWAYS_INLINE bool take_field(struct line_scan *w, struct segment *segment, struct kind_history *history,
			      struct record *r, char **store)
{
	size_t i = segment->field;
	const struct field *field = &history->kind->fields[i];
	const char *start = w->at + field->label.len;
	char *stored = *store;

	if (!take_segment(w, segment, scan_value(start, w->end, field, &history->word[i], &r->values[i], store))) {
		*store = stored;
		return false;
	}
	/* The next line takes the store over. */
	if (*store != stored || w->at == start)
		segment->match_len = UINT32_MAX;
	return true;
}

/* For as long as the line has the keys of the last. */
ALWAYS_INLINE void take_same_fields(struct line_scan *w, struct last_line *last, struct kind_history *history,
				    struct record *r, char **store)
{
	for (struct segment *segment = last->fields, *end = segment + last->field_count; segment < end; segment++) {
		if (skip_if_same(w, segment))
			continue;
		if (UNLIKELY(w->same < history->kind->fields[segment->field].label.len ||
			     !take_field(w, segment, history, r, store))) {
			last->field_count = (size_t)(segment - last->fields);
			last->present &= BIT(segment->field) - 1;
			return;
		}
		if (segment + 1 < end)
			compare(w);
	}
}

/* Returns where it stopped. */
NEVER_INLINE const char *take_other_fields(struct str rest, struct last_line *last, struct kind_history *history,
					   struct record *r, char **store)
{
	struct line_scan w = { .at = rest.data, .end = rest.data + rest.len, .old = rest.data };
	const struct field *fields = history->kind->fields;
	size_t count = history->kind->field_count;
	size_t next = last->field_count ? last->fields[last->field_count - 1].field + 1U : 0;

	while (*w.at == ' ' && next < count) {
		struct segment *segment = &last->fields[last->field_count];
		size_t i = next + history->skipped[next];

		if (UNLIKELY(!has_word(w.at, &fields[i].label))) {
			for (i = next; i < count && !has_word(w.at, &fields[i].label);)
				i++;
			if (i == count)
				break;
			history->skipped[next] = (uint8_t)(i - next);
		}
		*segment = (struct segment){ .field = (uint8_t)i };
		if (!take_field(&w, segment, history, r, store))
			break;
		last->field_count++;
		last->present |= BIT(i);
		next = i + 1;
	}
	return w.at;
}

const char *quick_parse(struct kind_history *history, struct last_line *last, struct str text, struct record *r,
			char **store)
{
	struct line_scan w = { .at = text.data, .end = text.data + text.len, .old = last->text };

	if (UNLIKELY(!w.old)) {
		record_start(r, history->kind);
		last->head = last->ids = (struct segment){ .match_len = UINT32_MAX };
		last->present = last->field_count = 0;
		w.old = w.at;
	}
	w.horizon = w.at + size_min(text.len, 2 * (size_t)(w.at - w.old));
	last->text = NULL;
	if (!take_columns(&w, last, history->kind, r))
		return NULL;
	take_same_fields(&w, last, history, r, store);
	if (*w.at == ' ')
		w.at = take_other_fields(str_between(w.at, w.end), last, history, r, store);
	else if (!line_break_at(w.at)) /* what ended the last line is a carriage return in the middle of this one */
		return NULL;
	r->present = last->present;
	r->extra_count = 0;
	last->text = text.data;
	return w.at;
}
