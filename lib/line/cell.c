#include "line/cell.h"

#include "line/value_text.h"
#include "line/where/number.h"

bool cell_infer_number(struct cell *cell)
{
	static const enum type types[] = { TYPE_UNSIGNED, TYPE_SIGNED, TYPE_ADDRESS, TYPE_HEX, TYPE_TIME };
	struct str text = value_str(&cell->value);
	struct value value = { 0 };
	char spelt[SCALAR_MAX];

	if (!parse_unsigned(text, &value.number) && !parse_signed(text, (int64_t *)&value.number) &&
	    !parse_time(text, &value.number))
		return false;
	for (size_t i = 0; i < COUNT_OF(types); i++) {
		if (str_equal(text, str_between(spelt, put_value(spelt, &plain_fields[types[i]], &value)))) {
			*cell = (struct cell){ &plain_fields[types[i]], value };
			return true;
		}
	}
	return false;
}

static void set_text(struct cell *cell, enum type type, struct str text)
{
	*cell = (struct cell){ &plain_fields[type], { text.len, text.data } };
}

void cell_simplify_slowly(struct cell *cell, struct buffer *store)
{
	const struct field *field = cell->field;
	uint64_t number = cell->value.number;
	char *room;

	store->len = 0;
	if (field->type == TYPE_NAME && number < field->word_count && field->words[number].len) {
		set_text(cell, TYPE_TEXT, word_str(&field->words[number]));
	} else if (field->type == TYPE_NAME || (field->type == TYPE_SIGNED && (int64_t)number >= 0)) {
		cell->field = &plain_fields[TYPE_UNSIGNED];
	} else if (field->type == TYPE_FLAGS) {
		room = buffer_room(store, value_max(TYPE_FLAGS, &cell->value));
		set_text(cell, TYPE_WORDS, str_between(room, put_flags(room, field, number, false)));
	} else if (field->type == TYPE_FOREIGN && !cell_infer_number(cell)) {
		room = buffer_room(store, (size_t)number + 1);
		set_text(cell, TYPE_TEXT, str_between(room, unescape(room, value_str(&cell->value))));
	}
}

/* Numbers, bytes, lists of numbers, or nothing. */
static unsigned class_of(const struct cell *cell)
{
	return !cell->field ? 3 : cell->field->type >= TYPE_UNSIGNED_LIST ? 2 : cell->field->type >= TYPE_TEXT;
}

int cell_compare(const struct cell *a, const struct cell *b)
{
	size_t len = size_min((size_t)a->value.number, (size_t)b->value.number);
	int order = u64_compare(class_of(a), class_of(b));

	if (order || !a->field)
		return order;
	if (a->field->type < TYPE_TEXT)
		return number_compare(number_of(a->field->type, a->value.number),
				      number_of(b->field->type, b->value.number));
	if (a->field->type < TYPE_UNSIGNED_LIST)
		return str_compare(value_str(&a->value), value_str(&b->value));
	for (size_t i = 0; !order && i < len; i++)
		order = u64_compare(value_item(&a->value, i), value_item(&b->value, i));
	return order ? order : u64_compare(a->value.number, b->value.number);
}

void cell_add_text(struct buffer *text, const struct cell *cell)
{
	char *start, *end;

	if (!cell->field) {
		buffer_add(text, "-", 1);
		return;
	}
	start = buffer_room(text, value_max(cell->field->type, &cell->value));
	end = unescape(start, str_between(start, put_value(start, cell->field, &cell->value)));
	buffer_commit(text, end == start ? PUT_LITERAL(end, "\"\"") : end);
}

/*
 * A packed cell begins with a word that has its type plus one, or 0 if it is absent, and above that the length of its
 * data. Then comes its number or its data. Between them, a name or flags have the address of their field.
 */
#define TYPE_BITS 8

static bool has_words(enum type type)
{
	return type == TYPE_NAME || type == TYPE_FLAGS;
}

/* Pads with zeros. Each word is stored at once, as a hash that loads it next would have to wait for several stores. */
static inline char *put_words(char *to, const char *data, size_t size)
{
	size_t whole = size / 8 * 8, rest = size % 8;
	uint64_t last = 0;

	for (size_t i = 0; i < whole; i += 8)
		store64(to + i, load64(data + i, false), false);
	if (!rest)
		return to + whole;
	if (whole)
		last = load64(data + size - 8, false) >> 8 * (8 - rest);
	else if (size >= 4)
		last = load32(data, false) | (uint64_t)load32(data + size - 4, false) << 8 * (size - 4);
	else
		last = (uint8_t)data[0] | (uint64_t)(uint8_t)data[size / 2] << 8 * (size / 2) |
		       (uint64_t)(uint8_t)data[size - 1] << 8 * (size - 1);
	store64(to + whole, last, false);
	return to + whole + 8;
}

void tuple_add_data(struct buffer *tuple, const struct cell *cell)
{
	enum type type = cell->field ? cell->field->type : TYPE_UNSIGNED;
	size_t size = value_size(type, &cell->value);
	char *to = buffer_room(tuple, 24 + size);

	store64(to, cell->field ? (type + 1U) | (type >= TYPE_TEXT ? cell->value.number << TYPE_BITS : 0) : 0,
		HOST_IS_BIG);
	to += 8;
	if (has_words(type)) {
		store64(to, (uintptr_t)cell->field, HOST_IS_BIG);
		to += 8;
	}
	if (size) {
		to = put_words(to, cell->value.data, size);
	} else if (cell->field && type < TYPE_TEXT) {
		store64(to, cell->value.number, HOST_IS_BIG);
		to += 8;
	}
	buffer_commit(tuple, to);
}

static uint64_t take_word(struct str *tuple)
{
	uint64_t word = load64(tuple->data, HOST_IS_BIG);

	*tuple = str_from(*tuple, 8);
	return word;
}

struct cell tuple_take(struct str *tuple)
{
	uint64_t head = tuple->len ? take_word(tuple) : 0;
	enum type type = (enum type)(head % BIT(TYPE_BITS) - 1);
	struct cell cell = { .value.data = tuple->data };

	if (!head)
		return cell;
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	cell.field = has_words(type) ? (const struct field *)(uintptr_t)take_word(tuple) : &plain_fields[type];
	if (type < TYPE_TEXT) {
		cell.value.number = take_word(tuple);
	} else {
		cell.value = (struct value){ head >> TYPE_BITS, tuple->data };
		*tuple = str_from(*tuple, (value_size(type, &cell.value) + 7) / 8 * 8);
	}
	return cell;
}

struct cell tuple_cell(struct str tuple, size_t index)
{
	while (index--)
		tuple_take(&tuple);
	return tuple_take(&tuple);
}

int tuple_compare(struct str a, struct str b)
{
	int order = 0;

	while (!order && a.len) {
		struct cell left = tuple_take(&a), right = tuple_take(&b);

		order = cell_compare(&left, &right);
	}
	return order;
}
