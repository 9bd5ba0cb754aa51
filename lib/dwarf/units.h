/* The units of .debug_info: each one's header, and what its first entry says of the whole. */
#ifndef DWARF_UNITS_H
#define DWARF_UNITS_H

#include "dwarf/abbreviations.h"

struct dwarf_unit {
	struct dwarf_file *file;
	uint64_t offset;
	struct cursor bytes; /* all of it, from its length on */
	size_t header_size;
	struct dwarf_format format;
	struct abbreviation_table *abbreviations;
	bool is_type_unit;
	enum { LANGUAGE_UNKNOWN, LANGUAGE_OTHER, LANGUAGE_CXX, LANGUAGE_RUST } language;
	uint64_t counted_until; /* see unit_touch(): its pages are counted until reader->releases reaches this */

	uint64_t base_address, addresses_base, string_offsets_base, ranges_base;
	uint64_t split_ranges_base; /* before version 5, for the entries of its split unit */
	uint64_t dwo_id;
	struct dwarf_value directory, line_table, dwo_name;

	struct dwarf_unit *skeleton; /* of a split unit */
	/* NULL until an address asks. */
	struct dwarf_unit *split;
	struct function_index *functions;
};

/* The offset of the unit after the one at `offset`, or 0 if there is none to be found. */
uint64_t unit_after(struct dwarf_file *file, uint64_t offset);

/* These give NULL for a damaged unit. */
struct dwarf_unit *unit_at(struct dwarf_file *file, uint64_t offset);
struct dwarf_unit *unit_holding(struct dwarf_file *file, uint64_t offset);

/* Counts the unit as resident: see dwarf_touch(). */
void unit_touch(struct dwarf_unit *unit);

/* The unit's entries from an offset in it. */
static inline struct cursor unit_entries(const struct dwarf_unit *unit, uint64_t offset)
{
	return from_offset(unit->bytes, offset < unit->header_size ? UINT64_MAX : offset);
}

static inline uint64_t unit_offset_of(const struct dwarf_unit *unit, const struct cursor *entries)
{
	return (uint64_t)(entries->pos - unit->bytes.pos);
}

#endif
