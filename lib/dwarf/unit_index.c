#include "dwarf/unit_index.h"

#include "dwarf/ranges.h"

#define ARANGES_VERSION 2

/* Reads one unit's ranges. False if they are damaged. */
static bool read_set(struct unit_index *index, struct dwarf_file *file, struct cursor *sets, struct range_list *list)
{
	const uint8_t *start = sets->pos;
	size_t offset_size, address_size, count = list->ranges.count;
	struct cursor set = cursor_dwarf_unit(sets, &offset_size);
	unsigned version = cursor_u16(&set);
	uint64_t unit = cursor_uint(&set, offset_size);

	address_size = cursor_u8(&set);
	if (version != ARANGES_VERSION || (address_size != 4 && address_size != 8) || cursor_u8(&set))
		return false;
	cursor_skip(&set, -(size_t)(set.pos - start) & (2 * address_size - 1));
	/* A pair of zeros need not be the end: discarded code leaves them too. */
	while (set.left >= 2 * address_size) {
		uint64_t address = cursor_uint(&set, address_size);

		range_list_add(file->reader, list, extent_of(address, cursor_uint(&set, address_size)), unit);
	}
	if (list->ranges.count > count)
		table_put(&index->listed_units, unit, index);
	return !set.failed;
}

/*
 * Of a function that several units define, the linker keeps the first, and may point the others' ranges at it.
 * So the first range wins, here and below.
 */
static void read_listed(struct unit_index *index, struct dwarf_file *file)
{
	struct cursor sets = dwarf_section(file, DEBUG_ARANGES, 0);
	struct range_list list = { 0 };

	for (size_t size = sets.left; sets.left;) {
		size_t offset = size - sets.left;

		if (!read_set(index, file, &sets, &list))
			dwarf_damage(file, DEBUG_ARANGES, offset, "a header is damaged");
	}
	index->listed = range_map_build(file->reader, &list, FIRST_WINS);
	index->has_listed = true;
}

static void read_unlisted(struct unit_index *index, struct dwarf_file *file)
{
	struct range_list list = { 0 };
	uint64_t offset = 0;

	do {
		const struct dwarf_unit *unit = table_get(&index->listed_units, offset) ? NULL : unit_at(file, offset);
		struct dwarf_entry root;

		if (!unit || !entry_at(unit, unit->header_size, &root))
			continue;
		ranges_add(unit, &root, offset, &list);
		/* The one unit that `perf inject --jit` writes has nothing but its line table. */
		if (!offset && !root.low_pc.kind && !root.ranges.kind && !root.name.kind && !unit_after(file, offset))
			range_list_add(file->reader, &list, file->reader->code, offset);
	} while ((offset = unit_after(file, offset)));
	index->unlisted = range_map_build(file->reader, &list, FIRST_WINS);
	index->has_unlisted = true;
}

struct dwarf_unit *unit_index_find(struct unit_index *index, struct dwarf_file *file, uint64_t address)
{
	uint64_t offset;

	if (!index->has_listed)
		read_listed(index, file);
	if (range_map_find(&index->listed, address, &offset))
		return unit_at(file, offset);
	if (!index->has_unlisted)
		read_unlisted(index, file);
	return range_map_find(&index->unlisted, address, &offset) ? unit_at(file, offset) : NULL;
}

void unit_index_free(struct unit_index *index)
{
	table_free(&index->listed_units);
}
