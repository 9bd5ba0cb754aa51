/* The addresses that an entry covers: a pair of its own, or a list in .debug_ranges or .debug_rnglists. */
#ifndef DWARF_RANGES_H
#define DWARF_RANGES_H

#include "dwarf/entries.h"
#include "dwarf/range_map.h"

void ranges_add(const struct dwarf_unit *unit, const struct dwarf_entry *entry, uint64_t owner,
		struct range_list *list);

#endif
