#include "line/value_parse.h"

#include "base/escape.h"
#include "base/parse.h"

bool parse_pci_id(struct str text, uint64_t *id)
{
	uint64_t bus, device, function;

	if (!parse_hex(str_split(&text, ':'), &bus) || !parse_hex(str_split(&text, '.'), &device) ||
	    !parse_hex(text, &function))
		return false;
	*id = bus << 8 | device << 3 | function;
	return bus <= 0xff && device <= 0x1f && function <= 7;
}

bool parse_pci_address(struct str text, uint64_t *id)
{
	struct str rest = text, domain = str_split(&rest, ':');
	uint64_t number;

	if (!memchr(rest.data, ':', rest.len))
		return parse_pci_id(text, id);
	return is_pci_domain_length(domain.len) && parse_hex(domain, &number) && parse_pci_id(rest, id);
}

static bool find_word(struct str text, const struct field *field, uint64_t *number)
{
	for (*number = 0; text.len && *number < field->word_count; ++*number)
		if (str_equal(word_str(&field->words[*number]), text))
			return true;
	return false;
}

static bool parse_flags(struct str text, const struct field *field, uint64_t *flags)
{
	for (*flags = 0; text.len;) {
		struct str item = str_split(&text, ',');
		uint64_t number;

		if (find_word(item, field, &number))
			number = BIT(number);
		else if (!parse_unsigned(item, &number))
			return false;
		*flags |= number;
	}
	return true;
}

static bool parse_number(struct str text, enum type type, uint64_t *number)
{
	if (type == TYPE_HEX || type == TYPE_ADDRESS)
		return parse_hex(text, number);
	return type == TYPE_UNSIGNED ? parse_unsigned(text, number) : parse_signed(text, (int64_t *)number);
}

static bool parse_numbers(struct str text, enum type type, struct value *value, char **store)
{
	char *to = *store;

	while (text.len) {
		uint64_t number;

		if (!parse_number(str_split(&text, ','), type, &number))
			return false;
		store64(to, number, HOST_IS_BIG);
		to += 8;
	}
	*value = (struct value){ (size_t)(to - *store) / 8, *store };
	*store = to;
	return true;
}

static bool parse_texts(struct str text, struct value *value, char **store)
{
	char *to = *store;

	/* A list without items is left out, so an empty value is one empty item. */
	for (bool more = true; more;) {
		size_t before = text.len;
		struct str item = str_split(&text, ',');
		char *end = unescape(to, item);

		if (memchr(to, '\0', (size_t)(end - to)))
			return false;
		*end = '\0';
		to = end + 1;
		more = item.len < before;
	}
	*value = (struct value){ (size_t)(to - *store), *store };
	*store = to;
	return true;
}

static void parse_text(struct str text, struct value *value, char **store)
{
	*value = (struct value){ text.len, text.data };
	if (memchr(text.data, '\\', text.len)) {
		*value = (struct value){ (size_t)(unescape(*store, text) - *store), *store };
		*store += value->number;
	}
}

static bool parse_hundredths(struct str text, uint64_t *number)
{
	bool is_negative = str_starts(text, "-");

	if (!parse_fixed(str_from(text, is_negative), 2, number) || *number > INT64_MAX)
		return false;
	*number = is_negative ? -*number : *number;
	return true;
}

bool parse_value(struct str text, const struct field *field, struct value *value, char **store)
{
	switch (field->type) {
	case TYPE_TIME:
		return parse_time(text, &value->number);
	case TYPE_HUNDREDTHS:
		return parse_hundredths(text, &value->number);
	case TYPE_NAME:
		return find_word(text, field, &value->number) || parse_unsigned(text, &value->number);
	case TYPE_PCI_ID:
		return parse_pci_id(text, &value->number);
	case TYPE_FLAGS:
		return parse_flags(text, field, &value->number);
	case TYPE_TEXT:
	case TYPE_WORDS:
		parse_text(text, value, store);
		return true;
	case TYPE_FOREIGN:
		*value = (struct value){ text.len, text.data };
		return true;
	case TYPE_BYTES:
		*value = (struct value){ text.len / 2, *store };
		*store += text.len / 2;
		return parse_hex_bytes(text, *store - text.len / 2);
	case TYPE_TEXT_LIST:
		return parse_texts(text, value, store);
	case TYPE_UNSIGNED_LIST:
		return parse_numbers(text, TYPE_UNSIGNED, value, store);
	case TYPE_SIGNED_LIST:
		return parse_numbers(text, TYPE_SIGNED, value, store);
	case TYPE_HEX_LIST:
	case TYPE_ADDRESS_LIST:
		return parse_numbers(text, TYPE_HEX, value, store);
	default:
		return parse_number(text, field->type, &value->number);
	}
}
