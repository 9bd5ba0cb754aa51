/* Ranges of addresses, and maps from an address to the number of what covers it: a unit, a function or some lines. */
#ifndef DWARF_RANGES_H
#define DWARF_RANGES_H

#include "dwarf/entries.h"

struct owned_range {
	struct extent extent;
	uint64_t owner;
};

struct range_list {
	ARRAY(struct owned_range) ranges;
};

/* It is freed with its reader. All zeros covers nothing. */
struct range_map {
	struct interval_index index;
	const uint64_t *owners;
};

/* Linkers move what they discard to 0, 1 or all ones, from where it may reach over real code. */
static inline bool is_discarded(const struct dwarf_reader *reader, uint64_t start)
{
	return !extent_holds(reader->code, start);
}

/* Leaves out a range that is empty or discarded. */
void range_list_add(struct dwarf_reader *reader, struct range_list *list, struct extent extent, uint64_t owner);
/* Adds those that an entry covers: a pair of its own, or a list in .debug_ranges or .debug_rnglists. */
void ranges_add(const struct dwarf_unit *unit, const struct dwarf_entry *entry, uint64_t owner,
		struct range_list *list);

enum overlap { FIRST_WINS, LAST_WINS };

/* Frees the list. */
struct range_map range_map_build(struct dwarf_reader *reader, struct range_list *list, enum overlap overlap);
bool range_map_find(const struct range_map *map, uint64_t address, uint64_t *owner);

#endif
