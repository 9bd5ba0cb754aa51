/* Debugging information entries: stepping over them, and reading the few attributes that matter here. */
#ifndef DWARF_ENTRIES_H
#define DWARF_ENTRIES_H

#include "dwarf/units.h"

struct dwarf_entry {
	struct dwarf_value name, linkage_name, abstract_origin, specification;
	struct dwarf_value low_pc, high_pc, ranges, call_file, call_line;
	struct dwarf_value decl_file, decl_line, external;
	/* Of a unit's first entry. */
	struct dwarf_value language, comp_dir, stmt_list, dwo_name, dwo_id;
	struct dwarf_value addr_base, str_offsets_base, rnglists_base, gnu_ranges_base;
};

/* Begins an entry. NULL for the null entry that ends a list of children, and on damage, which fails the cursor. */
static inline const struct abbreviation *entry_begin(const struct dwarf_unit *unit, struct cursor *entries)
{
	uint64_t code = cursor_uleb(entries);
	const struct abbreviation *abbreviation = code ? abbreviations_find(unit->abbreviations, code) : NULL;

	if (code && !abbreviation)
		cursor_fail(entries);
	return abbreviation;
}

/* Reads the rest of the entry; `entry` may be NULL. False on damage. */
bool entry_read(const struct dwarf_unit *unit, struct cursor *entries, const struct abbreviation *abbreviation,
		struct dwarf_entry *entry);

static inline void entry_skip(const struct dwarf_unit *unit, struct cursor *entries,
			      const struct abbreviation *abbreviation)
{
	if (abbreviation->entry_size == ENTRY_SIZE_VARIES)
		entry_read(unit, entries, abbreviation, NULL);
	else
		cursor_skip(entries, abbreviation->entry_size);
}

/* Reports the damage that failed a cursor over the unit's entries. */
void entry_damage(const struct dwarf_unit *unit, const struct cursor *entries);

/* Reads the entry at an offset in the unit, or reports damage. */
bool entry_at(const struct dwarf_unit *unit, uint64_t offset, struct dwarf_entry *entry);

#endif
