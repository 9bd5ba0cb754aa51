#include "ftrace/input/perfetto/schema.h"

#include <limits.h>

#include "codec/protobuf.h"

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

void schema_parse(struct schema *schema, struct str system, struct str text, struct arena *arena)
{
	*schema = (struct schema){ .system = system, .name = str_word(&text) };
	for (struct str rest = text; str_word(&rest).len;)
		schema->field_count++;
	schema->fields = arena_alloc(arena, schema->field_count * sizeof *schema->fields);
	for (size_t i = 0; i < schema->field_count; i++)
		schema->fields[i] = parse_field(str_word(&text), i ? schema->fields[i - 1].number + 1 : 1);
}

static const struct schema_row *const tables[] = { kernel_schema, storage_schema, drivers_schema };

struct str schema_system_of(struct str event)
{
	const char *system = "";

	for (size_t i = 0; i < COUNT_OF(tables); i++)
		for (const struct schema_row *row = tables[i]; row->text; row++) {
			if (!row->number)
				system = row->text;
			else if (str_equal((struct str){ row->text, strcspn(row->text, " ") }, event))
				return str_of(system);
		}
	return str_of("");
}

bool schema_find(struct schema *schema, uint64_t number, struct arena *arena)
{
	const char *system = "";

	for (size_t i = 0; i < COUNT_OF(tables); i++)
		for (const struct schema_row *row = tables[i]; row->text; row++) {
			if (!row->number) {
				system = row->text;
			} else if (row->number == number) {
				schema_parse(schema, str_of(system), str_of(row->text), arena);
				return true;
			}
		}
	return false;
}

size_t schema_field_named(const struct schema *schema, struct str name)
{
	for (size_t i = 0; i < schema->field_count; i++)
		if (str_equal(schema->fields[i].name, name))
			return i;
	return NO_FIELD;
}
