#include "profile/rank.h"

#include "base/mem.h"

static int compare_texts(const void *first, const void *second)
{
	const struct span *a = *(const struct span *const *)first, *b = *(const struct span *const *)second;
	int order = memcmp(a->data, b->data, size_min(a->len, b->len));

	return order ? order : (a->len > b->len) - (a->len < b->len);
}

uint32_t *rank_texts(const struct span *texts, size_t count)
{
	const struct span **sorted = mem_resize(NULL, count, sizeof(const struct span *));
	uint32_t *ranks = mem_resize(NULL, count, sizeof *ranks), rank = 0;

	for (size_t i = 0; i < count; i++)
		sorted[i] = &texts[i];
	qsort(sorted, count, sizeof(const struct span *), compare_texts);
	for (size_t i = 0; i < count; i++)
		ranks[sorted[i] - texts] = rank += !i || compare_texts(&sorted[i - 1], &sorted[i]);
	free(sorted);
	return ranks;
}
