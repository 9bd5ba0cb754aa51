/*
 * The count, total and exact percentiles of the values in each of many rows. Repeats are counted in a small cache, and
 * what that lets go is sorted in the end. Memory does not follow the number of values: many wait in a temporary file.
 */
#ifndef GROUP_STATISTICS_H
#define GROUP_STATISTICS_H

#include "base/sort/sort.h"
#include "base/sort/time_queue.h"
#include "base/table.h"

#define REPEAT_CACHE_BITS 14
#define NEGATIVE_ITEM (1U << 31) /* in an item, beside the row */

enum rank { RANK_MIN, RANK_P50, RANK_P90, RANK_P99, RANK_MAX, RANK_COUNT };

struct row_sum {
	uint64_t count;
	uint64_t total; /* in two's complement, below `carry` */
	int64_t carry;
};

/* Values of one sign, with their rows as items. */
struct value_log {
	ARRAY(struct keyed) unsorted;
	struct time_queue sorted;
};

struct statistics {
	ARRAY(struct row_sum) sums; /* by row */
	struct keyed *cache;
	uint32_t misses, values_past_cache; /* after many misses in a row, the cache is passed over for a while */
	struct value_log logs[2];	    /* the negative values, and the others */
	uint64_t (*ranks)[RANK_COUNT];	    /* by row, after statistics_rank() */
};

void statistics_init(struct statistics *statistics, struct diag *diag);
void statistics_add_rows(struct statistics *statistics, size_t count);
/* `cached` is NULL if the value is not to be cached. */
void statistics_miss(struct statistics *statistics, struct keyed *cached, struct keyed value);
/* Finds the ranks, of that many rows. A percentile is the least value that so many percent do not exceed. */
void statistics_rank(struct statistics *statistics, size_t row_count);
void statistics_free(struct statistics *statistics);

/* A negative value is in two's complement. */
static inline void statistics_add(struct statistics *s, uint32_t row, uint64_t value, bool is_negative)
{
	uint32_t item = row | (is_negative ? NEGATIVE_ITEM : 0);
	struct keyed *cached;
	struct row_sum *sum;

	if (UNLIKELY(row >= s->sums.count))
		statistics_add_rows(s, row + 1U);
	sum = &s->sums.items[row];
	sum->count++;
	sum->carry += (int)__builtin_add_overflow(sum->total, value, &sum->total) - (int)is_negative;
	cached = s->values_past_cache
			 ? NULL
			 : &s->cache[(value ^ (uint64_t)item << 36) * GOLDEN_RATIO >> (64 - REPEAT_CACHE_BITS)];
	if (cached && cached->key == value && cached->item == item && cached->repeats != UINT32_MAX) {
		cached->repeats++;
		s->misses = 0;
	} else {
		statistics_miss(s, cached, (struct keyed){ .key = value, .item = item, .repeats = 1 });
	}
}

#endif
