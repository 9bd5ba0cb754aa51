/* Which unit an address falls in. All zeros is an index that has read nothing yet. */
#ifndef DWARF_UNIT_INDEX_H
#define DWARF_UNIT_INDEX_H

#include "dwarf/range_map.h"
#include "dwarf/units.h"

struct unit_index {
	bool has_listed, has_unlisted;
	struct range_map listed;   /* from .debug_aranges */
	struct range_map unlisted; /* from the units that it leaves out, as it does all of clang's */
	struct table listed_units;
};

/* NULL if there is none. */
struct dwarf_unit *unit_index_find(struct unit_index *index, struct dwarf_file *file, uint64_t address);
void unit_index_free(struct unit_index *index);

#endif
