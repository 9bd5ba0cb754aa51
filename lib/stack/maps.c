#include "stack/maps.h"

#include "base/mem.h"
#include "line/record.h"

/* A log is searched backwards in aligned blocks of 32, 256, 2048... maps, each indexed when first needed. */
#define SMALLEST_BLOCK 32
#define BLOCK_GROWTH 8

struct space {
	uint64_t number, since;
	struct view inherited;
	struct space *earlier; /* that had the same pid */
	ARRAY(struct map) log;
	ARRAY(struct interval_index) blocks; /* by where they end: only the largest that ends there is ever used */
};

static struct space *add_space(struct maps *maps, int64_t pid)
{
	struct space *space = arena_alloc(&maps->arena, sizeof *space);

	space->number = ++maps->space_count;
	space->earlier = table_get(&maps->by_pid, (uint64_t)pid);
	table_put(&maps->by_pid, (uint64_t)pid, space);
	return space;
}

void maps_fork(struct maps *maps, int64_t pid, uint64_t time, struct view inherited)
{
	struct space *space = add_space(maps, pid);

	space->since = time == NO_TIME ? 0 : time;
	space->inherited = inherited;
}

void maps_add(struct maps *maps, int64_t pid, struct map map)
{
	struct space *space = table_get(&maps->by_pid, (uint64_t)pid);
	uint64_t latest;

	if (!space)
		space = add_space(maps, pid);
	latest = space->log.count ? space->log.items[space->log.count - 1].since : 0;
	if (map.since == NO_TIME || map.since < latest)
		map.since = latest;
	*ARRAY_ADD(&space->log) = map;
}

static size_t count_until(const struct space *space, uint64_t time)
{
	size_t low = 0, high = space->log.count;

	if (high && space->log.items[high - 1].since <= time)
		return high;
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (space->log.items[middle].since <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct view maps_view(const struct maps *maps, int64_t pid, uint64_t time)
{
	struct space *space = table_get(&maps->by_pid, (uint64_t)pid);
	size_t count;

	while (space && space->since > time)
		space = space->earlier;
	if (!space)
		return (struct view){ 0 };
	count = count_until(space, time);
	return count ? (struct view){ space, count } : space->inherited;
}

uint64_t view_number(struct view view)
{
	return view.space ? view.space->number << 32 | view.count : 0;
}

static const struct interval_index *block_ending_at(struct space *space, size_t end, size_t size)
{
	size_t index = end / SMALLEST_BLOCK - 1;

	while (space->blocks.count <= index)
		*ARRAY_ADD(&space->blocks) = (struct interval_index){ 0 };
	if (!space->blocks.items[index].starts)
		interval_index_build(&space->blocks.items[index], space->log.items + end - size, size,
				     sizeof(struct map));
	return &space->blocks.items[index];
}

static const struct map *find_in_log(struct space *space, size_t end, uint64_t address)
{
	for (; end % SMALLEST_BLOCK; end--)
		if (extent_holds(space->log.items[end - 1].extent, address))
			return &space->log.items[end - 1];
	for (size_t size = SMALLEST_BLOCK; end; end -= size) {
		uint32_t found;

		while (!(end & (size * BLOCK_GROWTH - 1)))
			size *= BLOCK_GROWTH;
		found = interval_index_find(block_ending_at(space, end, size), address);
		if (found != NOT_COVERED)
			return &space->log.items[end - size + found];
	}
	return NULL;
}

const struct map *view_find(struct view view, uint64_t address)
{
	for (; view.space; view = view.space->inherited) {
		const struct map *map = find_in_log(view.space, view.count, address);

		if (map)
			return map->object ? map : NULL;
	}
	return NULL;
}

void maps_free(struct maps *maps)
{
	for (size_t i = 0; i < maps->by_pid.size; i++) {
		for (struct space *space = maps->by_pid.slots[i].value; space; space = space->earlier) {
			for (size_t block = 0; block < space->blocks.count; block++)
				interval_index_free(&space->blocks.items[block]);
			free(space->blocks.items);
			free(space->log.items);
		}
	}
	table_free(&maps->by_pid);
	arena_free(&maps->arena);
}
