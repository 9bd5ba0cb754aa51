#include "dwarf/range_map.h"

void range_list_add(struct dwarf_reader *reader, struct range_list *list, struct extent extent, uint64_t owner)
{
	if (extent.start < extent.end && !is_discarded(reader, extent.start) &&
	    dwarf_has_room(reader, list->ranges.count))
		*ARRAY_ADD(&list->ranges) = (struct owned_range){ extent, owner };
}

struct range_map range_map_build(struct dwarf_reader *reader, struct range_list *list, enum overlap overlap)
{
	struct owned_range *ranges = list->ranges.items;
	size_t count = list->ranges.count;
	struct range_map map = { 0 };
	uint64_t *owners;

	if (!count)
		return map;
	for (size_t i = 0; overlap == FIRST_WINS && i < count / 2; i++) {
		struct owned_range range = ranges[i];

		ranges[i] = ranges[count - 1 - i];
		ranges[count - 1 - i] = range;
	}
	map.owners = owners = arena_alloc(&reader->arena, count * sizeof *owners);
	for (size_t i = 0; i < count; i++)
		owners[i] = ranges[i].owner;
	interval_index_build(&map.index, ranges, count, sizeof *ranges);
	*ARRAY_ADD(&reader->indexes) = map.index;
	free(ranges);
	*list = (struct range_list){ 0 };
	return map;
}

bool range_map_find(const struct range_map *map, uint64_t address, uint64_t *owner)
{
	uint32_t found = interval_index_find(&map->index, address);

	if (found != NOT_COVERED)
		*owner = map->owners[found];
	return found != NOT_COVERED;
}
