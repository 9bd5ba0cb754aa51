/* An entry does not say whose child it is, so those that have a function inside are noted as a unit is read. */
#ifndef DWARF_CONTAINERS_H
#define DWARF_CONTAINERS_H

#include "dwarf/abbreviations.h"

/* A namespace, a class or a function. */
struct container {
	uint64_t entry, end; /* offsets in the unit */
	uint32_t parent;     /* its index plus one; 0 for none */
	uint32_t depth;
	uint16_t tag;
	bool holds_function;
};

/* In the order of the unit. */
struct containers {
	const struct container *items;
	size_t count;
};

/* All zeros is at the start of a unit. */
struct container_builder {
	ARRAY(struct container) list;
	uint32_t depth, open;
};

/* Takes each entry in turn. `abbreviation` is NULL for one that ends a list of children. */
void containers_note(struct container_builder *builder, uint64_t offset, const struct abbreviation *abbreviation);
struct containers containers_keep(struct container_builder *builder, struct dwarf_reader *reader);
/* The innermost one around the entry at an offset, or NULL. */
const struct container *container_around(struct containers containers, uint64_t offset);

#endif
