#include "dwarf/values.h"

#include "dwarf/links.h"

#define STRING_MAX MIB

bool value_in_table(struct dwarf_file *file, enum debug_section section, uint64_t base, uint64_t index, size_t size,
		    uint64_t *item)
{
	struct cursor table = dwarf_section(file, section, base);

	cursor_skip(&table, cursor_count(&table, index, size) * size);
	*item = cursor_uint(&table, size);
	if (table.failed)
		dwarf_damage(file, section, base, "an index lies past the end of the section");
	return !table.failed;
}

static struct str string_at(struct dwarf_file *file, enum debug_section section, uint64_t offset)
{
	struct cursor strings;
	struct str string;

	if (!file)
		return str_of("");
	strings = dwarf_section(file, section, offset);
	strings.left = size_min(strings.left, STRING_MAX);
	string = cursor_string(&strings);
	if (strings.failed)
		dwarf_damage(file, section, offset, "no string of up to 1 MiB is there");
	return string;
}

struct str value_string(const struct dwarf_unit *unit, struct dwarf_value value)
{
	uint64_t offset;

	switch (value.kind) {
	case VALUE_STRING:
		return (struct str){ value.text, size_min(value.number, STRING_MAX) };
	case VALUE_STRING_OFFSET:
		return string_at(unit->file, DEBUG_STR, value.number);
	case VALUE_LINE_STRING_OFFSET:
		return string_at(unit->file, DEBUG_LINE_STR, value.number);
	case VALUE_SUPPLEMENT_STRING_OFFSET:
		return string_at(link_supplement(unit->file), DEBUG_STR, value.number);
	case VALUE_STRING_INDEX:
		return value_in_table(unit->file, DEBUG_STR_OFFSETS, unit->string_offsets_base, value.number,
				      unit->format.offset_size, &offset)
			       ? string_at(unit->file, DEBUG_STR, offset)
			       : str_of("");
	default:
		return str_of("");
	}
}

uint64_t value_address(const struct dwarf_unit *unit, struct dwarf_value value)
{
	const struct dwarf_unit *linked = unit->skeleton ? unit->skeleton : unit;
	uint64_t address;

	if (value.kind != VALUE_ADDRESS_INDEX)
		return value.number;
	return value_in_table(linked->file, DEBUG_ADDR, linked->addresses_base, value.number, unit->format.address_size,
			      &address)
		       ? address
		       : NO_ADDRESS;
}

struct dwarf_unit *value_reference(struct dwarf_unit *unit, struct dwarf_value value, uint64_t *offset)
{
	struct dwarf_file *file = value.kind == VALUE_FILE_REFERENCE	     ? unit->file
				  : value.kind == VALUE_SUPPLEMENT_REFERENCE ? link_supplement(unit->file)
									     : NULL;

	*offset = value.number;
	if (value.kind == VALUE_UNIT_REFERENCE)
		return unit;
	unit = file ? unit_holding(file, value.number) : NULL;
	*offset -= unit ? unit->offset : 0;
	return unit;
}
