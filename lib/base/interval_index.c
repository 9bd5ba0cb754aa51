#include "base/interval_index.h"

#include "base/heap.h"
#include "base/sort.h"

static const struct extent *extent_at(const void *items, size_t size, size_t index)
{
	return (const void *)((const char *)items + index * size);
}

static void add_piece(struct cover *cover, uint64_t start, uint32_t owner)
{
	if (cover->count && cover->owners[cover->count - 1] == owner)
		return;
	cover->starts[cover->count] = start;
	cover->owners[cover->count++] = owner;
}

/* Sweeps upwards. The heap holds the ranges that have begun, the latest on top, each with its end as its rank. */
void cover_build(struct cover *cover, const void *items, size_t count, size_t size)
{
	struct keyed *order = mem_resize(NULL, count, sizeof *order);
	struct heap begun = { 0 };

	*cover = (struct cover){ mem_resize(NULL, count, 2 * sizeof *cover->starts),
				 mem_resize(NULL, count, 2 * sizeof *cover->owners), 0 };
	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ extent_at(items, size, i)->start, (uint32_t)i };
	sort_keyed(order, count);
	for (size_t next = 0; next < count || begun.count;) {
		uint64_t at = next < count ? order[next].key : UINT64_MAX;

		if (begun.count && begun.items[0].rank < at)
			at = begun.items[0].rank;
		while (begun.count && begun.items[0].rank <= at)
			heap_pop(&begun);
		for (; next < count && order[next].key == at; next++) {
			uint32_t item = order[next].item;
			uint64_t end = extent_at(items, size, item)->end;

			if (end > at)
				heap_push(&begun, (struct heap_item){ NOT_COVERED - item, end, NULL });
		}
		add_piece(cover, at, NOT_COVERED - (uint32_t)(begun.count ? begun.items[0].key : 0));
	}
	free(begun.items);
	free(order);
}

uint32_t cover_find(const struct cover *cover, uint64_t address)
{
	size_t low = 0;

	if (!cover->count || address < cover->starts[0])
		return NOT_COVERED;
	for (size_t left = cover->count; left > 1; left -= left / 2)
		low += cover->starts[low + left / 2] <= address ? left / 2 : 0;
	return cover->owners[low];
}

void cover_free(struct cover *cover)
{
	free(cover->starts);
	free(cover->owners);
	*cover = (struct cover){ 0 };
}
