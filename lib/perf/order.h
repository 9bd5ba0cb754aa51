/* Puts records in time order, holding them only as long as perf's rounds require. */
#ifndef PERF_ORDER_H
#define PERF_ORDER_H

#include "base/time_queue.h"
#include "perf/recording.h"

/* Set `release`, `rec` and the queue's diag; the rest starts as zeros. */
struct order {
	void (*release)(struct recording *rec, const struct raw_record *raw);
	struct recording *rec;
	struct time_queue queue;
	uint64_t highest_key, release_limit;
	uint64_t released_key, late_count;
};

/* Equal keys keep their order. The record's body is at most 64 KiB. */
void order_add(struct order *order, const struct raw_record *raw, uint64_t key);
/* Nothing older than the previous round's newest record can still come, so all that is released. */
void order_end_round(struct order *order);
void order_release(struct order *order, uint64_t last_key);

#endif
