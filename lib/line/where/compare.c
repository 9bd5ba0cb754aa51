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

const char *operand_for_field(const struct where_node *test, const struct field *field, struct operand *operand)
{
	bool has_words = field->type == TYPE_NAME || field->type == TYPE_FLAGS;
	uint64_t bits;

	*operand = (struct operand){ 0 };
	if (test->op == WHERE_PRESENT || test->op == WHERE_PATTERN)
		return NULL;
	if (field->type > TYPE_FLAGS && field->type < TYPE_UNSIGNED_LIST)
		return test->op == WHERE_ANY_BITS ? "& takes a number, but the key holds text" : NULL;
	*operand = (struct operand){ true, test->number };
	if ((has_words && parse_words(test->text, field, &bits)) ||
	    (field->type == TYPE_PCI_ID && parse_pci_id(test->text, &bits)))
		operand->number = number_of(TYPE_UNSIGNED, bits);
	else if (!test->is_number)
		return has_words		    ? "the key has no such value"
		       : field->type == TYPE_PCI_ID ? "expected bus:device.function"
						    : "expected a number, in decimal or in hex after 0x";
	return NULL;
}

static bool order_satisfies(enum where_op op, int order)
{
	switch (op) {
	case WHERE_EQUAL:
		return order == 0;
	case WHERE_UNEQUAL:
		return order != 0;
	case WHERE_AT_MOST:
		return order <= 0;
	case WHERE_AT_LEAST:
		return order >= 0;
	case WHERE_BELOW:
		return order < 0;
	default:
		return order > 0;
	}
}

static bool number_satisfies(enum where_op op, struct number number, struct number operand)
{
	if (op == WHERE_ANY_BITS)
		return number_bits(number) & number_bits(operand);
	return order_satisfies(op, number_compare(number, operand));
}

/* The text is in the scratch buffer, where the byte after it may be overwritten. */
static bool text_satisfies(const struct where_node *test, const struct operand *operand, struct str text)
{
	struct number number;
	int order;

	if (test->op == WHERE_PATTERN) {
		((char *)text.data)[text.len] = '\0';
		return !fnmatch(test->text.data, text.data, FNM_NOESCAPE);
	}
	if (operand->is_number && number_parse(text, &number))
		return number_satisfies(test->op, number, operand->number);
	/* Beside a number, text is only ever unequal. */
	if (operand->is_number || test->op == WHERE_ANY_BITS)
		return test->op == WHERE_UNEQUAL;
	order = memcmp(text.data, test->text.data, size_min(text.len, test->text.len));
	return order_satisfies(test->op, order ? order : (text.len > test->text.len) - (text.len < test->text.len));
}

/* Tries each item as a record line spells it, less the escapes. */
static bool spelling_satisfies(const struct where_node *test, const struct operand *operand, const struct field *field,
			       const struct value *value, struct buffer *scratch)
{
	size_t most = value_max(field->type, value);
	char *spelt = buffer_room(scratch, 2 * most), *plain = spelt + most;
	struct str items = str_between(spelt, put_value(spelt, field, value)), whole = items;
	bool is_list = field->type == TYPE_FLAGS || (field->type > TYPE_BYTES && field->type != TYPE_FOREIGN);

	/* Of a key that we do not know, a comma may or may not separate items. */
	while (items.len && (is_list || (field->type == TYPE_FOREIGN && test->op != WHERE_UNEQUAL)))
		if (text_satisfies(test, operand, str_between(plain, unescape(plain, str_split(&items, ',')))))
			return true;
	return !is_list && text_satisfies(test, operand, str_between(plain, unescape(plain, whole)));
}

/* Named flags are items, while a number is the whole mask. */
static bool flags_satisfy(enum where_op op, uint64_t named, uint64_t flags)
{
	return op == WHERE_EQUAL ? (flags & named) == named : flags & ~named;
}

bool value_satisfies(const struct where_node *test, const struct operand *operand, const struct field *field,
		     const struct value *value, struct buffer *scratch)
{
	enum type type = field->type;
	bool is_equality = test->op <= WHERE_UNEQUAL;

	if (test->op == WHERE_PRESENT)
		return true;
	if (type == TYPE_TEXT && !operand->is_number && is_equality)
		return str_equal(value_str(value), test->text) == (test->op == WHERE_EQUAL);
	if (type == TYPE_TEXT && test->op == WHERE_PATTERN) {
		char *copy = buffer_room(scratch, (size_t)value->number + 1);

		return text_satisfies(test, operand,
				      str_between(copy, put_bytes(copy, value->data, (size_t)value->number)));
	}
	if (!operand->is_number || (type > TYPE_FLAGS && type < TYPE_UNSIGNED_LIST))
		return spelling_satisfies(test, operand, field, value, scratch);
	if (type == TYPE_FLAGS && !test->is_number && is_equality)
		return flags_satisfy(test->op, operand->number.whole, value->number);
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
