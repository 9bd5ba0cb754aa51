/* Debugging information entries: stepping over them, the few attributes that matter here, and their values. */
#ifndef DWARF_ENTRIES_H
#define DWARF_ENTRIES_H

#include "dwarf/units.h"

#define NO_ADDRESS UINT64_MAX

struct dwarf_entry {
	struct dwarf_value ignored; /* must come first */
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

/* The rest follow a value into other sections or files, and report damage. */

/* Empty if it is absent or cannot be found. */
struct str value_string(const struct dwarf_unit *unit, struct dwarf_value value);

/* 0 if it is absent, and NO_ADDRESS if it cannot be found. */
uint64_t value_address(const struct dwarf_unit *unit, struct dwarf_value value);

/* The unit of the entry that is referred to, and the entry's offset in it. NULL if there is none. */
struct dwarf_unit *value_reference(struct dwarf_unit *unit, struct dwarf_value value, uint64_t *offset);

/* An item of a table that begins at `base`. */
bool value_in_table(struct dwarf_file *file, enum debug_section section, uint64_t base, uint64_t index, size_t size,
		    uint64_t *item);

#endif
