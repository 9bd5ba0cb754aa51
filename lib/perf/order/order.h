/*
 * Puts records in time order, holding them only as long as perf's rounds require. They arrive as sorted runs, a CPU's
 * buffer at a time, and only the place of each run is kept. Its records stay in their file, and are read again from
 * there. Those that cannot be, as from a pipe, are copied once, to a journal.
 */
#ifndef PERF_ORDER_ORDER_H
#define PERF_ORDER_ORDER_H

#include "base/sort/time_queue.h"
#include "perf/order/run.h"

/* Of runs that overlap in time. A recording has about one for each CPU. */
#define OVERLAPPING_RUNS_MAX 1048576

/* What a round keeps, until the end of the next. */
struct round {
	struct journal copies;
	uint64_t first_offset; /* of its records that stay in the file; UINT64_MAX if there are none */
};

struct order {
	struct perf_recording *rec;
	struct run_extent newest;  /* which may still grow, unless its `end` is 0 */
	struct time_queue waiting; /* the extents of the runs of which nothing has been released */
	struct tournament playing; /* the other runs */
	struct run *spare_runs;
	struct round rounds[2], *round;
	const void *unscanned;
	size_t prefetched; /* bytes of those */
	uint64_t run_count;
	uint64_t last_key, highest_key, release_limit;
	uint64_t released_key, late_count;
};

/* It must not move afterwards. */
void order_init(struct order *order, struct perf_recording *rec);
void order_begin_run(struct order *order, struct input *file, uint64_t position, uint64_t key);
void order_add_copy(struct order *order, const struct raw_record *raw, uint64_t key);

/* For a record that is left out, and still moves the rounds on. */
static inline void order_note_key(struct order *order, uint64_t key)
{
	order->last_key = key;
	order->highest_key = u64_max(key, order->highest_key);
}

static inline void order_add_place(struct order *order, struct input *file, uint64_t position, size_t size,
				   uint64_t key, bool has_time)
{
	struct run_extent *newest = &order->newest;

	if (UNLIKELY(position != newest->end || key < newest->last_key || file != newest->file || !has_time))
		order_begin_run(order, file, position, key);
	newest->end = position + size;
	newest->last_key = key;
	order_note_key(order, key);
}

/* Equal keys keep their order. A key is above 0, and is the record's time if it has one. The body is under 64 KiB. */
static inline void order_add(struct order *order, const struct raw_record *raw, uint64_t key)
{
	if (raw->file)
		order_add_place(order, raw->file, raw->offset, RECORD_HEADER_SIZE + raw->body.left, key,
				raw->time != NO_TIME);
	else
		order_add_copy(order, raw, key);
}

/*
 * Nothing older than the previous round's newest record can still come, so all that is released. `unscanned` is only a
 * hint: where the next round will be seen.
 */
void order_end_round(struct order *order, const void *unscanned);
void order_release(struct order *order, uint64_t last_key);
/* The first offset that will be read again; UINT64_MAX if there is none. */
uint64_t order_first_offset(const struct order *order);
/* All has been released. */
void order_free(struct order *order);

#endif
