#include "line/where/compare.h"

#include <fnmatch.h>

#include "line/kinds.h"
#include "line/value_parse.h"
#include "line/value_text.h"

static bool parse_words(struct str list, const struct field *field, uint64_t *number)
{
	size_t word = word_find(list, field->words, field->word_count);

	*number = field->type == TYPE_NAME ? word : 0;
	while (field->type == TYPE_FLAGS && list.len) {
		word = word_find(str_split(&list, ','), field->words, field->word_count);
		if (word == field->word_count)
			break;
		*number |= BIT(word);
	}
	return word < field->word_count;
}

struct operand operand_for_field(const struct where_node *test, const struct field *field)
{
	bool has_words = field->type == TYPE_NAME || field->type == TYPE_FLAGS;
	struct operand operand = { .field = field, .is_number = test->is_number, .number = test->number };
	uint64_t bits;

	if (test->op >= WHERE_PATTERN)
		return (struct operand){ .field = field };
	if (field->type == TYPE_FOREIGN)
		return operand;
	if (field->type > TYPE_FLAGS && field->type < TYPE_UNSIGNED_LIST)
		return (struct operand){ .field = field,
					 .problem = test->op == WHERE_ANY_BITS && field->type != TYPE_WORDS
							    ? "& takes a number, but the key holds text"
							    : NULL };
	if ((has_words && parse_words(test->text, field, &bits)) ||
	    (field->type == TYPE_PCI_ID && parse_pci_address(test->text, &bits))) {
		operand.is_number = true;
		operand.number = number_of(TYPE_UNSIGNED, bits);
	} else if (!test->is_number) {
		operand.problem = has_words		       ? "the key has no such value"
				  : field->type == TYPE_PCI_ID ? "expected bus:device.function"
							       : "expected a number, in decimal or in hex after 0x";
	}
	operand.has_bits = operand.is_number && field->type < TYPE_FLAGS && field->type != TYPE_SIGNED &&
			   field->type != TYPE_HUNDREDTHS && test->op != WHERE_ANY_BITS &&
			   number_as_type(operand.number, field->type, &operand.bits);
	return operand;
}

static inline bool order_satisfies(enum where_op op, int order)
{
	/* For each test, whether it holds below, at and above its value. */
	static const bool holds[][3] = {
		[WHERE_EQUAL] = { false, true, false },	    [WHERE_UNEQUAL] = { false, true, false },
		[WHERE_AT_MOST] = { true, true, false },    [WHERE_AT_LEAST] = { false, true, true },
		[WHERE_BELOW] = { true, false, false },	    [WHERE_ABOVE] = { false, false, true },
		[WHERE_ANY_BITS] = { false, false, false },
	};

	return holds[op][1 + (order > 0) - (order < 0)];
}

static bool number_satisfies(enum where_op op, struct number number, struct number operand)
{
	if (op == WHERE_ANY_BITS)
		return number_bits(number) & number_bits(operand);
	return order_satisfies(op, number_compare(number, operand));
}

/* The text is in the scratch buffer, where the byte after it may be overwritten. */
static bool text_satisfies(const struct where_node *test, struct str text)
{
	struct number number;

	if (test->op == WHERE_NAMED)
		return name_filter_keeps(test->names, text);
	if (test->op == WHERE_PATTERN) {
		((char *)text.data)[text.len] = '\0';
		return !fnmatch(test->text.data, text.data, FNM_NOESCAPE);
	}
	if (test->operand.is_number && number_parse(text, &number))
		return number_satisfies(test->op, number, test->operand.number);
	return order_satisfies(test->op, str_compare(text, test->text));
}

/* Tries each item as a record line spells it, less the escapes. */
static bool spelling_satisfies(const struct where_node *test, const struct cell *cell, struct buffer *scratch)
{
	enum type type = cell->field->type;
	size_t most = value_max(type, &cell->value);
	char *spelt = buffer_room(scratch, 2 * most), *plain = spelt + most;
	struct str items = str_between(spelt, put_value(spelt, cell->field, &cell->value)), whole = items;
	bool is_list = type == TYPE_FLAGS || (type > TYPE_BYTES && type != TYPE_FOREIGN);

	/* Of a key that we do not know, a comma may or may not separate items. */
	while (items.len && (is_list || type == TYPE_FOREIGN))
		if (text_satisfies(test, str_between(plain, unescape(plain, str_split(&items, ',')))))
			return true;
	return !is_list && text_satisfies(test, str_between(plain, unescape(plain, whole)));
}

static bool has_word(struct str list, struct str word)
{
	for (size_t at = 0; word.len && at + word.len <= list.len; at++)
		if (list.data[at] == *word.data && (!at || list.data[at - 1] == ',') &&
		    (at + word.len == list.len || list.data[at + word.len] == ',') &&
		    str_equal_short((struct str){ list.data + at, word.len }, word))
			return !memchr(word.data, ',', word.len);
	return false;
}

static bool has_any_word(struct str list, struct str words)
{
	while (words.len)
		if (has_word(list, str_split(&words, ',')))
			return true;
	return false;
}

/* Whether both texts are the PCI address of one device. Domains count only if both have one. */
static bool is_same_device(struct str a, struct str b)
{
	size_t len = size_min(a.len, b.len);
	uint64_t id;

	return len >= strlen("00:00.0") && b.data[b.len - 2] == '.' &&
	       !strncasecmp(a.data + a.len - len, b.data + b.len - len, len) &&
	       (a.len == b.len || len == strlen("00:00.0")) && parse_pci_address(a, &id) && parse_pci_address(b, &id);
}

NEVER_INLINE bool other_value_satisfies(struct where_node *test, const struct cell *cell, struct buffer *scratch)
{
	const struct operand *operand = &test->operand;
	const struct value *value = &cell->value;
	enum type type = cell->field->type;
	bool is_equality = test->op <= WHERE_UNEQUAL;
	char *copy;

	if (test->op == WHERE_PRESENT)
		return true;
	if (type == TYPE_TEXT && test->op == WHERE_NAMED)
		return name_filter_keeps(test->names, value_str(value));
	if (type == TYPE_TEXT && is_equality)
		return str_equal(value_str(value), test->text) || is_same_device(value_str(value), test->text) ||
		       (cell->field->meaning == MEANS_PATH && str_equal(base_name(value_str(value)), test->text));
	if (type == TYPE_TEXT) {
		copy = buffer_room(scratch, (size_t)value->number + 1);
		return text_satisfies(test, str_between(copy, put_bytes(copy, value->data, (size_t)value->number)));
	}
	if (type == TYPE_WORDS && is_equality)
		return has_word(value_str(value), test->text);
	if (type == TYPE_WORDS && test->op == WHERE_ANY_BITS)
		return has_any_word(value_str(value), test->text);
	test->met_number |= operand->problem && cell->field == &plain_fields[type];
	if (!operand->is_number || type == TYPE_FOREIGN)
		return !operand->problem && spelling_satisfies(test, cell, scratch);
	/* Named flags are items, while a number is the whole mask. */
	if (type == TYPE_FLAGS && !test->is_number && is_equality)
		return (value->number & operand->number.whole) == operand->number.whole;
	if (type <= TYPE_FLAGS)
		return number_satisfies(test->op, number_of(type, value->number), operand->number);
	for (size_t i = 0; i < value->number; i++)
		if (number_satisfies(
			    test->op,
			    number_of(type == TYPE_SIGNED_LIST ? TYPE_SIGNED : TYPE_UNSIGNED, value_item(value, i)),
			    operand->number))
			return true;
	return false;
}

bool any_item_satisfies(struct where_node *test, const struct cell *cell, struct buffer *scratch)
{
	if (UNLIKELY(test->operand.field != cell->field))
		test->operand = operand_for_field(test, cell->field);
	if (test->operand.has_bits)
		return order_satisfies(test->op, u64_compare(cell->value.number, test->operand.bits));
	return other_value_satisfies(test, cell, scratch);
}
