/* What a value stands for, where it is an index or an offset into another section or file. Damage is reported. */
#ifndef DWARF_VALUES_H
#define DWARF_VALUES_H

#include "dwarf/units.h"

#define NO_ADDRESS UINT64_MAX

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
