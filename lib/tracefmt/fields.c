#include "tracefmt/fields.h"

#include "base/mem.h"
#include "base/parse.h"
#include "tracefmt/lexer.h"
#include "tracefmt/names.h"
#include "tracefmt/value.h"

#define PAYLOAD_LIMIT (16 * MIB)

const char absent_mark[1];

/* What a declaration such as "__data_loc char[] name" or "u32 args[2 * 3]" says. */
struct declaration {
	struct type_words words;
	struct str name;
	unsigned stars;
	bool is_array;
	uint64_t count; /* 0 if not given as a number */
	enum placement location;
};

static void take_word(struct declaration *d, struct str word, unsigned long_size)
{
	/* Only the next word shows that this one was part of the type. */
	if (str_is(d->name, "__data_loc"))
		d->location = PLACE_DATA_LOC;
	else if (str_is(d->name, "__rel_loc"))
		d->location = PLACE_REL_LOC;
	else if (d->name.len)
		type_words_add(&d->words, d->name, long_size);
	d->name = word;
}

static struct declaration parse_declaration(struct str text, unsigned long_size)
{
	struct declaration d = { 0 };

	while (text.len) {
		size_t len = name_length(text);

		if (len) {
			take_word(&d, (struct str){ text.data, len }, long_size);
			text = str_from(text, len);
		} else if (text.data[0] == '[') {
			if (!parse_unsigned(str_from(str_split(&text, ']'), 1), &d.count) || d.is_array)
				d.count = 0;
			d.is_array = true;
		} else {
			d.stars += text.data[0] == '*';
			text = str_from(text, 1);
		}
	}
	return d;
}

static void set_array_type(struct event_field *field, const struct declaration *d, struct ctype item,
			   unsigned long_size)
{
	if (d->count && !d->location && field->size % d->count == 0 && is_integer_size(field->size / d->count))
		item.size = (uint8_t)(field->size / d->count);
	if (!item.size || !d->is_array)
		item = ctype_unsigned(1);
	field->type = ctype_pointer_to(item, long_size);
	field->placement = d->location ? d->location : field->size ? PLACE_ARRAY : PLACE_REST;
	field->is_struct = !d->is_array && !d->location && field->size;
}

static void set_type(struct event_field *field, const struct declaration *d, bool is_signed, unsigned long_size)
{
	struct ctype type = type_words_result(&d->words, long_size);

	field->holds_chars = d->words.is_char && !d->words.is_unsigned && !d->stars;
	for (unsigned i = 0; i < d->stars; i++)
		type = ctype_pointer_to(type, long_size);
	if (d->is_array || d->location || !is_integer_size(field->size)) {
		/* Dynamic arrays say nothing reliable of their items' sign. */
		type.is_signed = d->location ? type.is_signed : is_signed && !d->stars;
		set_array_type(field, d, type, long_size);
		return;
	}
	field->type = type;
	field->type.size = (uint8_t)field->size;
	field->type.is_signed = is_signed && !d->stars;
}

static bool parse_field(struct str line, unsigned long_size, struct event_field *field)
{
	uint64_t offset = UINT64_MAX, size = UINT64_MAX, is_signed = 0;
	struct declaration d;

	str_split(&line, ':');
	d = parse_declaration(str_split(&line, ';'), long_size);
	while (line.len) {
		struct str value = str_split(&line, ';'), key = str_trim(str_split(&value, ':'));
		uint64_t *number = str_is(key, "offset")   ? &offset
				   : str_is(key, "size")   ? &size
				   : str_is(key, "signed") ? &is_signed
							   : NULL;

		if (number && !parse_unsigned(str_trim(value), number))
			return false;
	}
	if (!d.name.len || offset > PAYLOAD_LIMIT || size > PAYLOAD_LIMIT || (d.location && size < 4))
		return false;
	*field = (struct event_field){ .name = d.name, .offset = (uint32_t)offset, .size = (uint32_t)size };
	set_type(field, &d, is_signed, long_size);
	return true;
}

struct str format_split_print(struct str *text)
{
	static const char key[] = "\nprint fmt:";
	const char *at = text->len ? memmem(text->data, text->len, key, strlen(key)) : NULL;
	struct str print = { "", 0 };

	if (at) {
		print = str_from(*text, (size_t)(at - text->data) + strlen(key));
		text->len = (size_t)(at - text->data);
	}
	while (print.len && (print.data[print.len - 1] == '\n' || is_blank(print.data[print.len - 1])))
		print.len--;
	return str_trim(print);
}

struct str format_line(struct str text, const char *key)
{
	format_split_print(&text);
	while (text.len) {
		struct str line = str_trim(str_split(&text, '\n'));

		if (str_starts(line, key))
			return str_trim(str_from(line, strlen(key)));
	}
	return str_of("");
}

static bool is_common(const struct event_field *field)
{
	return field->offset == PAYLOAD_HEADER_SIZE
		       ? str_is(field->name, LAZY_DEPTH_FIELD)
		       : field->offset < PAYLOAD_HEADER_SIZE && str_starts(field->name, "common_");
}

static bool names_common_field(struct str print, struct str name)
{
	return memmem(print.data, print.len, name.data, name.len) ||
	       (str_is(name, "common_pid") && text_mentions(print, "->ent.pid"));
}

void format_parse(struct event_format *d, struct str text, unsigned long_size, struct arena *arena)
{
	ARRAY(struct event_field) fields = { 0 };
	struct event_field field;

	*d = (struct event_format){ .label = format_line(text, "label:"),
				    .arguments = format_line(text, "arguments:") };
	d->print = format_split_print(&text);
	while (text.len) {
		struct str line = str_trim(str_split(&text, '\n'));

		if (!str_starts(line, "field"))
			continue;
		if (!parse_field(line, long_size, &field) || fields.count == EVENT_FIELDS_MAX)
			d->is_faulty = true;
		else if (!is_common(&field) || names_common_field(d->print, field.name))
			*ARRAY_ADD(&fields) = field;
	}
	d->field_count = fields.count;
	d->fields = arena_alloc(arena, fields.count * sizeof field);
	put_bytes((char *)d->fields, fields.items, fields.count * sizeof field);
	free(fields.items);
}

bool format_find_field_line(struct str text, const char *name, struct event_field *field)
{
	while (text.len)
		if (parse_field(str_split(&text, '\n'), 8, field) && str_is(field->name, name))
			return true;
	return false;
}

int format_find_field(const struct event_format *d, struct str name)
{
	for (size_t i = 0; i < d->field_count; i++)
		if (str_equal(d->fields[i].name, name))
			return (int)i;
	return -1;
}
