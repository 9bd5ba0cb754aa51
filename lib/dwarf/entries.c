#include "dwarf/entries.h"

#include "dwarf/links.h"

#define STRING_MAX MIB
#define MEMBER(name) offsetof(struct dwarf_entry, name)

/* Where each attribute goes, by its code (DWARF 5, section 7.5.4). Those not listed go to `ignored`. */
static const uint16_t members[] = {
	[0x03] = MEMBER(name),
	[0x10] = MEMBER(stmt_list),
	[AT_LOW_PC] = MEMBER(low_pc),
	[0x12] = MEMBER(high_pc),
	[0x13] = MEMBER(language),
	[0x1b] = MEMBER(comp_dir),
	[0x31] = MEMBER(abstract_origin),
	[0x3a] = MEMBER(decl_file),
	[0x3b] = MEMBER(decl_line),
	[0x3f] = MEMBER(external),
	[0x47] = MEMBER(specification),
	[AT_RANGES] = MEMBER(ranges),
	[0x58] = MEMBER(call_file),
	[0x59] = MEMBER(call_line),
	[0x6e] = MEMBER(linkage_name),
	[0x72] = MEMBER(str_offsets_base),
	[0x73] = MEMBER(addr_base),
	[0x74] = MEMBER(rnglists_base),
	[0x76] = MEMBER(dwo_name),
	/* The extensions of MIPS and GNU that came before the standard's forms. */
	[0x2007] = MEMBER(linkage_name),
	[0x2130] = MEMBER(dwo_name),
	[0x2131] = MEMBER(dwo_id),
	[0x2132] = MEMBER(gnu_ranges_base),
	[0x2133] = MEMBER(addr_base),
};

bool entry_read(const struct dwarf_unit *unit, struct cursor *entries, const struct abbreviation *abbreviation,
		struct dwarf_entry *entry)
{
	struct cursor list = cursor_over(abbreviation->attributes, abbreviation->attributes_len, false);

	if (entry)
		*entry = (struct dwarf_entry){ 0 };
	for (struct attribute_spec spec; attribute_spec_next(&list, &spec);) {
		struct dwarf_value value = form_read(entries, spec.form, unit->format);

		if (spec.form == FORM_IMPLICIT_CONST)
			value.number = (uint64_t)spec.implicit_value;
		if (entry && spec.name < COUNT_OF(members))
			memcpy((char *)entry + members[spec.name], &value, sizeof value);
	}
	return !entries->failed;
}

void entry_damage(const struct dwarf_unit *unit, const struct cursor *entries)
{
	dwarf_damage(unit->file, DEBUG_INFO, unit->offset + unit_offset_of(unit, entries),
		     "an entry is cut short, or has an unknown abbreviation or form");
}

bool entry_at(const struct dwarf_unit *unit, uint64_t offset, struct dwarf_entry *entry)
{
	struct cursor entries = unit_entries(unit, offset);
	const struct abbreviation *abbreviation = entry_begin(unit, &entries);

	if (abbreviation && entry_read(unit, &entries, abbreviation, entry))
		return true;
	entry_damage(unit, &entries);
	return false;
}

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
