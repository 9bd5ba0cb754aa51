#include "ftrace/input/perfetto/schema.h"

#include <limits.h>
#include <stdio.h>

#include "codec/protobuf.h"
#include "tracefmt/lexer.h"

const struct coding_traits codings[CODING_COUNT] = {
	[CODING_U32] = { "", FORM_U32, "u" },
	[CODING_S32] = { "i", FORM_S32, "d" },
	[CODING_U64] = { "ul", FORM_U64, "lu" },
	[CODING_S64] = { "l", FORM_S64, "ld" },
	[CODING_DEVICE] = { "dev", FORM_U32, "u,%u" },
	[CODING_POINTER] = { "ptr", FORM_POINTER, "p" },
	[CODING_FUNCTION] = { "fn", FORM_POINTER, "ps" },
	[CODING_STRING] = { "s", FORM_TEXT, "s" },
	[CODING_BYTES] = { "b", FORM_BYTES, "*phD" },
	[CODING_LIST] = { "list", FORM_U64_ARRAY, "s" },
};

static struct schema_field parse_field(struct str word, uint64_t number)
{
	struct schema_field field = { .number = number };

	if (memchr(word.data, '=', word.len))
		field.number = strtoull(str_split(&word, '=').data, NULL, 10);
	field.name = str_split(&word, ':');
	for (unsigned i = 0; i < CODING_COUNT; i++)
		if (str_is(word, codings[i].suffix))
			field.coding = (enum coding)i;
	field.tag = field.number - 1 < 15 && field.coding != CODING_LIST
			    ? (unsigned)field.number << 3 | (field.coding > CODING_FUNCTION ? WIRE_BYTES : WIRE_VARINT)
			    : UINT_MAX;
	return field;
}

void schema_parse_fields(struct schema *schema, struct str text, struct arena *arena)
{
	for (struct str rest = text; str_word(&rest).len;)
		schema->field_count++;
	schema->fields = arena_alloc(arena, schema->field_count * sizeof *schema->fields);
	for (size_t i = 0; i < schema->field_count; i++)
		schema->fields[i] = parse_field(str_word(&text), i ? schema->fields[i - 1].number + 1 : 1);
}

/* Finds `key` in the tables, and returns the text from its system's name to its first byte. Empty if none has it. */
static struct str text_up_to(const char *key)
{
	static const char *const tables[] = { kernel_schema, storage_schema, drivers_schema };

	FOR_EACH (table, tables, COUNT_OF(tables)) {
		const char *found = strstr(*table, key);

		if (found)
			return str_between((const char *)memrchr(*table, '[', (size_t)(found - *table)) + 1, found + 1);
	}
	return str_of("");
}

struct str schema_system_of(struct str event)
{
	char *key = mem_printf(" %.*s(", WHOLE_STR(event));
	struct str text = name_length(event) == event.len ? text_up_to(key) : str_of("");

	free(key);
	return str_split(&text, ']');
}

bool schema_find(struct schema *schema, unsigned number, struct arena *arena)
{
	struct str text, name;
	const char *fields;
	char key[16];

	snprintf(key, sizeof key, "(%u)", number);
	text = text_up_to(key);
	if (!text.len)
		return false;
	fields = strchr(text.data + text.len, ':') + 1;
	name = str_last_word(&text);
	*schema = (struct schema){ .system = str_split(&text, ']'), .name = arena_copy(arena, str_split(&name, '(')) };
	schema_parse_fields(schema, str_between(fields, strchr(fields, ';')), arena);
	return true;
}

size_t schema_field_named(const struct schema *schema, struct str name)
{
	for (size_t i = 0; i < schema->field_count; i++)
		if (str_equal(schema->fields[i].name, name))
			return i;
	return NO_FIELD;
}
