#include "dwarf/entries.h"

/* DWARF 5, section 7.5.4, and the extensions that became part of it. */
enum {
	AT_NAME = 0x03,
	AT_STMT_LIST = 0x10,
	AT_HIGH_PC = 0x12,
	AT_LANGUAGE = 0x13,
	AT_COMP_DIR = 0x1b,
	AT_ABSTRACT_ORIGIN = 0x31,
	AT_DECL_FILE = 0x3a,
	AT_DECL_LINE = 0x3b,
	AT_EXTERNAL = 0x3f,
	AT_SPECIFICATION = 0x47,
	AT_CALL_FILE = 0x58,
	AT_CALL_LINE = 0x59,
	AT_LINKAGE_NAME = 0x6e,
	AT_STR_OFFSETS_BASE = 0x72,
	AT_ADDR_BASE = 0x73,
	AT_RNGLISTS_BASE = 0x74,
	AT_DWO_NAME = 0x76,
	AT_MIPS_LINKAGE_NAME = 0x2007,
	AT_GNU_DWO_NAME = 0x2130,
	AT_GNU_DWO_ID = 0x2131,
	AT_GNU_RANGES_BASE = 0x2132,
	AT_GNU_ADDR_BASE = 0x2133
};

static struct dwarf_value *member_for(struct dwarf_entry *entry, uint64_t attribute)
{
	switch (attribute) {
	case AT_NAME:
		return &entry->name;
	case AT_LINKAGE_NAME:
	case AT_MIPS_LINKAGE_NAME:
		return &entry->linkage_name;
	case AT_ABSTRACT_ORIGIN:
		return &entry->abstract_origin;
	case AT_SPECIFICATION:
		return &entry->specification;
	case AT_LOW_PC:
		return &entry->low_pc;
	case AT_HIGH_PC:
		return &entry->high_pc;
	case AT_RANGES:
		return &entry->ranges;
	case AT_CALL_FILE:
		return &entry->call_file;
	case AT_CALL_LINE:
		return &entry->call_line;
	case AT_DECL_FILE:
		return &entry->decl_file;
	case AT_DECL_LINE:
		return &entry->decl_line;
	case AT_EXTERNAL:
		return &entry->external;
	case AT_LANGUAGE:
		return &entry->language;
	case AT_COMP_DIR:
		return &entry->comp_dir;
	case AT_STMT_LIST:
		return &entry->stmt_list;
	case AT_DWO_NAME:
	case AT_GNU_DWO_NAME:
		return &entry->dwo_name;
	case AT_GNU_DWO_ID:
		return &entry->dwo_id;
	case AT_ADDR_BASE:
	case AT_GNU_ADDR_BASE:
		return &entry->addr_base;
	case AT_STR_OFFSETS_BASE:
		return &entry->str_offsets_base;
	case AT_RNGLISTS_BASE:
		return &entry->rnglists_base;
	case AT_GNU_RANGES_BASE:
		return &entry->gnu_ranges_base;
	default:
		return NULL;
	}
}

bool entry_read(const struct dwarf_unit *unit, struct cursor *entries, const struct abbreviation *abbreviation,
		struct dwarf_entry *entry)
{
	struct cursor list = cursor_over(abbreviation->attributes, abbreviation->attributes_len, false);

	if (entry)
		*entry = (struct dwarf_entry){ 0 };
	for (struct attribute_spec spec; attribute_spec_next(&list, &spec);) {
		struct dwarf_value value = form_read(entries, spec.form, unit->format);
		struct dwarf_value *member = entry ? member_for(entry, spec.name) : NULL;

		if (spec.form == FORM_IMPLICIT_CONST)
			value.number = (uint64_t)spec.implicit_value;
		if (member)
			*member = value;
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
