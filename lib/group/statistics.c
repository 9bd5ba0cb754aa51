#include "group/statistics.h"

#define UNSORTED_MAX (MIB + ((size_t)1 << REPEAT_CACHE_BITS))
#define MISSES_MAX 8
#define VALUES_PAST_CACHE 64
#define SORTED_MEMORY (4 * MIB)

void statistics_init(struct statistics *s, struct diag *diag)
{
	*s = (struct statistics){ 0 };
	FOR_EACH (log, s->logs, COUNT_OF(s->logs))
		log->sorted = (struct time_queue){ .diag = diag, .memory_limit = SORTED_MEMORY };
}

void statistics_add_rows(struct statistics *s, size_t count)
{
	if (!s->cache)
		s->cache = mem_zeroed((size_t)1 << REPEAT_CACHE_BITS, sizeof *s->cache);
	while (s->sums.count < count)
		*ARRAY_ADD(&s->sums) = (struct row_sum){ 0 };
}

static void queue_values(struct value_log *log)
{
	sort_keyed(log->unsorted.items, log->unsorted.count);
	FOR_EACH (value, log->unsorted.items, log->unsorted.count)
		*(uint64_t *)time_queue_add(&log->sorted, value->key, 0, sizeof(uint64_t)) =
			(uint64_t)value->repeats << 32 | value->item;
	log->unsorted.count = 0;
}

static inline void log_value(struct statistics *s, struct keyed value)
{
	struct value_log *log = &s->logs[!(value.item & NEGATIVE_ITEM)];

	if (!value.repeats)
		return;
	if (UNLIKELY(log->unsorted.count == UNSORTED_MAX))
		queue_values(log);
	*ARRAY_ADD(&log->unsorted) = value;
}

void statistics_miss(struct statistics *s, struct keyed *cached, struct keyed value)
{
	if (!cached) {
		s->values_past_cache--;
		log_value(s, value);
		return;
	}
	log_value(s, *cached);
	*cached = value;
	s->values_past_cache = ++s->misses % MISSES_MAX ? 0 : VALUES_PAST_CACHE;
}

/* The values go by in rising order. Until a row's last has come, the place of its maximum counts those before. */
static inline void take_in_order(struct statistics *s, struct keyed value)
{
	static const uint64_t percents[] = { [RANK_P50] = 50, [RANK_P90] = 90, [RANK_P99] = 99 };
	uint32_t row = value.item & ~NEGATIVE_ITEM;
	uint64_t *ranks = s->ranks[row], before = ranks[RANK_MAX], count = s->sums.items[row].count;

	ranks[RANK_MIN] = before ? ranks[RANK_MIN] : value.key;
	for (size_t i = RANK_P50; i < RANK_MAX; i++)
		ranks[i] = 100 * before < percents[i] * count ? value.key : ranks[i];
	ranks[RANK_MAX] = before + value.repeats == count ? value.key : before + value.repeats;
}

static void take_log(struct statistics *s, struct value_log *log)
{
	FOR_EACH (value, log->unsorted.items, log->unsorted.count)
		take_in_order(s, *value);
	free(log->unsorted.items);
	log->unsorted.items = NULL;
	for (const struct queue_entry *entry; (entry = time_queue_take(&log->sorted, UINT64_MAX));)
		take_in_order(s, (struct keyed){ .key = entry->time,
						 .item = (uint32_t)entry->body[0],
						 .repeats = (uint32_t)(entry->body[0] >> 32) });
}

void statistics_rank(struct statistics *s, size_t row_count)
{
	statistics_add_rows(s, row_count);
	for (size_t i = 0; i < (size_t)1 << REPEAT_CACHE_BITS; i++)
		log_value(s, s->cache[i]);
	FOR_EACH (log, s->logs, COUNT_OF(s->logs)) {
		if (log->sorted.run_count)
			queue_values(log);
		sort_keyed(log->unsorted.items, log->unsorted.count);
	}
	s->ranks = mem_zeroed(s->sums.count + 1, sizeof *s->ranks);
	FOR_EACH (log, s->logs, COUNT_OF(s->logs))
		take_log(s, log);
}

void statistics_free(struct statistics *s)
{
	FOR_EACH (log, s->logs, COUNT_OF(s->logs)) {
		free(log->unsorted.items);
		time_queue_free(&log->sorted);
	}
	free(s->ranks);
	free(s->cache);
	free(s->sums.items);
}
