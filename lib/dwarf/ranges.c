#include "dwarf/ranges.h"

/* DWARF 5, section 7.25. */
enum {
	RLE_END_OF_LIST,
	RLE_BASE_ADDRESSX,
	RLE_STARTX_ENDX,
	RLE_STARTX_LENGTH,
	RLE_OFFSET_PAIR,
	RLE_BASE_ADDRESS,
	RLE_START_END,
	RLE_START_LENGTH
};

struct range_walk {
	const struct dwarf_unit *unit;
	struct cursor bytes;
	uint64_t base;
	bool is_base_discarded;
};

/* Nothing wraps around: all ones, a linker's mark for discarded code, must not become a small address. */
static struct extent from_base(const struct range_walk *walk, uint64_t start, uint64_t end)
{
	if (walk->is_base_discarded)
		return (struct extent){ 0 };
	return (struct extent){ extent_of(walk->base, start).end, extent_of(walk->base, end).end };
}

static void set_base(struct range_walk *walk, uint64_t base)
{
	walk->base = base;
	/* Before version 5, a base of 0 is the way to give whole addresses. */
	walk->is_base_discarded =
		(base || walk->unit->format.version == 5) && is_discarded(walk->unit->file->reader, base);
}

static uint64_t next_address(struct range_walk *walk)
{
	return cursor_uint(&walk->bytes, walk->unit->format.address_size);
}

static uint64_t next_indexed_address(struct range_walk *walk)
{
	return value_address(walk->unit,
			     (struct dwarf_value){ .kind = VALUE_ADDRESS_INDEX, .number = cursor_uleb(&walk->bytes) });
}

/* These two give false at the end of the list, and leave `extent` alone for an item that only sets the base. */
static bool next_pair(struct range_walk *walk, struct extent *extent)
{
	uint64_t start = next_address(walk), end = next_address(walk);

	if (start == (walk->unit->format.address_size == 8 ? UINT64_MAX : UINT32_MAX))
		set_base(walk, end);
	else
		*extent = from_base(walk, start, end);
	return start || end;
}

static bool next_item(struct range_walk *walk, struct extent *extent)
{
	unsigned kind = cursor_u8(&walk->bytes);
	uint64_t (*address)(struct range_walk *) = kind < RLE_OFFSET_PAIR ? next_indexed_address : next_address;
	uint64_t start;

	switch (kind) {
	case RLE_END_OF_LIST:
		return false;
	case RLE_BASE_ADDRESS:
	case RLE_BASE_ADDRESSX:
		set_base(walk, address(walk));
		break;
	case RLE_START_END:
	case RLE_STARTX_ENDX:
		extent->start = address(walk);
		extent->end = address(walk);
		break;
	case RLE_START_LENGTH:
	case RLE_STARTX_LENGTH:
		start = address(walk);
		*extent = extent_of(start, cursor_uleb(&walk->bytes));
		break;
	case RLE_OFFSET_PAIR:
		start = cursor_uleb(&walk->bytes);
		*extent = from_base(walk, start, cursor_uleb(&walk->bytes));
		break;
	default:
		cursor_fail(&walk->bytes);
	}
	return true;
}

/* A split unit's lists stay in the binary before version 5, and in version 5 as gcc 10 wrote it. */
static const struct dwarf_unit *holder_of_lists(const struct dwarf_unit *unit)
{
	return unit->skeleton && (unit->format.version < 5 || !dwarf_section(unit->file, DEBUG_RNGLISTS, 0).left)
		       ? unit->skeleton
		       : unit;
}

static void add_list(const struct dwarf_unit *unit, struct dwarf_value value, uint64_t owner, struct range_list *list)
{
	const struct dwarf_unit *holder = holder_of_lists(unit);
	enum debug_section section = unit->format.version < 5 ? DEBUG_RANGES : DEBUG_RNGLISTS;
	struct range_walk walk = { .unit = unit, .base = unit->base_address };
	uint64_t offset = value.number;

	if (value.kind == VALUE_RANGES_INDEX) {
		if (!value_in_table(holder->file, section, holder->ranges_base, value.number, unit->format.offset_size,
				    &offset))
			return;
		offset += holder->ranges_base;
	} else if (holder != unit) {
		offset += holder->split_ranges_base;
	}
	walk.bytes = dwarf_section(holder->file, section, offset);
	while (dwarf_spend(unit->file->reader, 1)) {
		struct extent extent = { 0 };

		if (!(section == DEBUG_RANGES ? next_pair : next_item)(&walk, &extent) || walk.bytes.failed)
			break;
		range_list_add(unit->file->reader, list, extent, owner);
	}
	if (walk.bytes.failed)
		dwarf_damage(holder->file, section, offset, "a list of ranges is cut short, or has an unknown item");
}

void ranges_add(const struct dwarf_unit *unit, const struct dwarf_entry *entry, uint64_t owner, struct range_list *list)
{
	if (entry->ranges.kind) {
		add_list(unit, entry->ranges, owner, list);
	} else if (entry->low_pc.kind && entry->high_pc.kind) {
		uint64_t start = value_address(unit, entry->low_pc);
		uint64_t end = entry->high_pc.kind == VALUE_NUMBER ? extent_of(start, entry->high_pc.number).end
								   : value_address(unit, entry->high_pc);

		if (end != NO_ADDRESS)
			range_list_add(unit->file->reader, list, (struct extent){ start, end }, owner);
	}
}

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
	return map;
}

bool range_map_find(const struct range_map *map, uint64_t address, uint64_t *owner)
{
	uint32_t found = interval_index_find(&map->index, address);

	if (found != NOT_COVERED)
		*owner = map->owners[found];
	return found != NOT_COVERED;
}
