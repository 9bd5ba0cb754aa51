#include "line/value_text.h"

#include "base/mem.h"
#include "base/parse.h"

/* `quoted` is a constant in each caller, so that the loop has no test for it. */
ALWAYS_INLINE char *put_numbers(char *to, char *(*put)(char *, uint64_t), struct value list, bool quoted)
{
	for (size_t i = 0; i < (size_t)list.number; i++) {
		if (quoted)
			*to++ = '"';
		to = put(to, value_item(&list, i));
		if (quoted)
			*to++ = '"';
		*to++ = ',';
	}
	return to - (list.number != 0);
}

static char *put_as_signed(char *to, uint64_t number)
{
	return put_signed(to, (int64_t)number);
}

static char *put_quoted(char *to, struct str text)
{
	return PUT_LITERAL(escape(PUT_LITERAL(to, "\""), text, ESCAPE_QUOTED), "\"");
}

static char *put_texts(char *to, struct str list, char separator, bool quoted)
{
	struct str whole = { list.data, list.len - (list.len && list.data[list.len - 1] == separator) };

	/* No separator is plain, so this is a list of one item, as most are. */
	if (!quoted && copy_if_plain(to, whole, escape_rule_of(ESCAPE_ITEM)))
		return to + whole.len;
	while (list.len) {
		struct str item = str_split(&list, separator);

		to = quoted ? put_quoted(to, item) : escape(to, item, ESCAPE_ITEM);
		if (list.len)
			*to++ = ',';
	}
	return to;
}

char *put_compound(char *to, const struct field *field, const struct value *value)
{
	switch (field->type) {
	case TYPE_BYTES:
		return put_hex_bytes(to, value->data, (size_t)value->number);
	case TYPE_TEXT_LIST:
		return put_texts(to, value_str(value), '\0', false);
	case TYPE_UNSIGNED_LIST:
		return put_numbers(to, put_unsigned, *value, false);
	case TYPE_SIGNED_LIST:
		return put_numbers(to, put_as_signed, *value, false);
	case TYPE_HEX_LIST:
		return put_numbers(to, put_hex, *value, false);
	case TYPE_ADDRESS_LIST:
		return put_addresses(to, value->data, (size_t)value->number) - (value->number != 0);
	default:
		/* A foreign value keeps its escapes; only stray bytes get one. */
		return escape(to, value_str(value), ESCAPE_PROSE);
	}
}

static bool is_json_integer(struct str text)
{
	struct str digits = str_from(text, text.len && text.data[0] == '-');
	uint64_t ignored;

	return parse_unsigned(digits, &ignored) && (digits.data[0] != '0' || digits.len == 1);
}

/* Its type is unknown, so what looks like an integer becomes one. */
static char *put_json_foreign(char *to, struct str text)
{
	char *plain;

	if (is_json_integer(text))
		return put_bytes(to, text.data, text.len);
	if (!memchr(text.data, '\\', text.len))
		return put_quoted(to, text);
	plain = mem_resize(NULL, text.len, 1);
	to = put_quoted(to, (struct str){ plain, (size_t)(unescape(plain, text) - plain) });
	free(plain);
	return to;
}

static char *put_json_items(char *to, const struct field *field, const struct value *value)
{
	switch (field->type) {
	case TYPE_FLAGS:
		return put_flags(to, field, value->number, true);
	case TYPE_WORDS:
		return put_texts(to, value_str(value), ',', true);
	case TYPE_TEXT_LIST:
		return put_texts(to, value_str(value), '\0', true);
	case TYPE_HEX_LIST:
		return put_numbers(to, put_hex, *value, true);
	case TYPE_ADDRESS_LIST:
		return put_numbers(to, put_address, *value, true);
	default:
		return put_compound(to, field, value);
	}
}

char *put_json_compound(char *to, const struct field *field, const struct value *value)
{
	switch (field->type) {
	case TYPE_BYTES:
		return PUT_LITERAL(put_compound(PUT_LITERAL(to, "\""), field, value), "\"");
	case TYPE_TEXT:
		return put_quoted(to, value_str(value));
	case TYPE_FOREIGN:
		return put_json_foreign(to, value_str(value));
	default:
		return PUT_LITERAL(put_json_items(PUT_LITERAL(to, "["), field, value), "]");
	}
}
