#include "dwarf/abbreviations.h"

#define CODE_MAX (1024 * KIB)
#define ATTRIBUTES_LEN_MAX KIB

struct abbreviation_table *abbreviations_at(struct dwarf_file *file, uint64_t offset, struct dwarf_format format)
{
	/* Units of different formats may share a table, but not the sizes that are worked out from it. */
	uint64_t key = offset << 12 | (unsigned)(format.version << 8 | format.address_size << 4 | format.offset_size);
	struct abbreviation_table *table = table_get(&file->abbreviations, key);

	if (table)
		return table;
	table = arena_alloc(&file->reader->arena, sizeof *table);
	table->reader = file->reader;
	table->format = format;
	table->unread = dwarf_section(file, DEBUG_ABBREV, offset);
	table_put(&file->abbreviations, key, table);
	return table;
}

void abbreviations_free(struct dwarf_file *file)
{
	for (size_t i = 0; i < file->abbreviations.size; i++) {
		struct abbreviation_table *table = file->abbreviations.slots[i].value;

		if (table)
			free(table->by_code.items);
	}
	table_free(&file->abbreviations);
}

/* Returns the code: 0 at the end of the table, and on damage. */
static uint64_t read_abbreviation(struct abbreviation_table *table, struct abbreviation *abbreviation)
{
	struct cursor c = table->unread;
	uint64_t code;
	size_t size = 0;

	c.left = size_min(c.left, ATTRIBUTES_LEN_MAX);
	code = cursor_uleb(&c);
	*abbreviation = (struct abbreviation){ .tag = (uint16_t)size_min(cursor_uleb(&c), UINT16_MAX) };
	abbreviation->has_children = cursor_u8(&c);
	abbreviation->attributes = c.pos;
	for (struct attribute_spec spec; code && attribute_spec_next(&c, &spec);) {
		size += size_min(form_size(spec.form, table->format), ENTRY_SIZE_VARIES);
		abbreviation->has_code |= spec.name == AT_LOW_PC || spec.name == AT_RANGES;
	}
	abbreviation->entry_size = (uint16_t)size_min(size, ENTRY_SIZE_VARIES);
	abbreviation->attributes_len = (uint16_t)(c.pos - abbreviation->attributes);
	cursor_skip(&table->unread, (size_t)(c.pos - table->unread.pos));
	return c.failed || code > CODE_MAX ? 0 : code;
}

const struct abbreviation *abbreviations_seek(struct abbreviation_table *table, uint64_t code)
{
	while (table->unread.left) {
		struct abbreviation abbreviation;
		size_t found = (size_t)read_abbreviation(table, &abbreviation);
		size_t added = found >= table->by_code.count ? found + 1 - table->by_code.count : 0;

		if (!found || !dwarf_spend(table->reader, abbreviation.attributes_len + added))
			break;
		while (added--)
			*ARRAY_ADD(&table->by_code) = (struct abbreviation){ 0 };
		table->by_code.items[found] = abbreviation;
		if (found == code)
			return &table->by_code.items[found];
	}
	cursor_fail(&table->unread);
	return NULL;
}
