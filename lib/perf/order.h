/* Puts records in time order, holding them only as long as perf's rounds require. */
#ifndef PERF_ORDER_H
#define PERF_ORDER_H

#include "base/time_queue.h"
#include "perf/recording.h"

typedef void order_consumer(struct perf_recording *rec, const struct raw_record *raw);

struct order {
	order_consumer *release;
	struct perf_recording *rec;
	struct time_queue queue;
	uint64_t highest_key, release_limit;
	uint64_t released_key, late_count;
};

struct queued_record {
	uint64_t offset;
	uint32_t type;
	uint16_t misc;
	uint8_t padding; /* that the queue adds to the body */
	bool has_time;	 /* which is then its key */
	uint8_t body[];
};

void order_init(struct order *order, struct perf_recording *rec, order_consumer *release);

/* Equal keys keep their order. The record's body is at most 64 KiB. */
ALWAYS_INLINE void order_add(struct order *order, const struct raw_record *raw, uint64_t key)
{
	struct queued_record *queued = time_queue_add(&order->queue, key, 0, sizeof *queued + raw->body.left);

	*queued =
		(struct queued_record){ raw->offset, raw->type, raw->misc, -raw->body.left & 7, raw->time != NO_TIME };
	memcpy(queued->body, raw->body.pos, raw->body.left);
	order->highest_key = key > order->highest_key ? key : order->highest_key;
}

/* Nothing older than the previous round's newest record can still come, so all that is released. */
void order_end_round(struct order *order);
void order_release(struct order *order, uint64_t last_key);

#endif
