#include "base/sort.h"

#include "base/mem.h"

#define FEW 12

static void insertion_sort(struct keyed *items, size_t count)
{
	for (size_t i = 1, j; i < count; i++) {
		struct keyed item = items[i];

		for (j = i; j && item.key < items[j - 1].key; j--)
			items[j] = items[j - 1];
		items[j] = item;
	}
}

static void merge_sort(struct keyed *items, size_t count, struct keyed *spare)
{
	size_t half = count / 2;
	const struct keyed *left = spare, *right, *end;

	if (count <= FEW) {
		insertion_sort(items, count);
		return;
	}
	merge_sort(items, half, spare);
	merge_sort(items + half, count - half, spare);
	if (items[half - 1].key <= items[half].key)
		return;
	memcpy(spare, items, half * sizeof *items);
	right = items + half;
	end = items + count;
	while (left < spare + half && right < end) {
		bool from_right = right->key < left->key;

		*items++ = *(from_right ? right : left);
		right += from_right;
		left += !from_right;
	}
	memcpy(items, left, (size_t)(spare + half - left) * sizeof *items);
}

void sort_keyed(struct keyed *items, size_t count)
{
	struct keyed *spare = count > FEW ? mem_resize(NULL, count / 2, sizeof *spare) : NULL;

	merge_sort(items, count, spare);
	free(spare);
}
