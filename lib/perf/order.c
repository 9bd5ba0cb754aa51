#include "perf/order.h"

struct queued_record {
	uint64_t offset;
	uint32_t type;
	uint16_t misc;
	uint8_t padding; /* that the queue adds to the body */
	bool has_time;	 /* which is then its key */
	uint8_t body[];
};

void order_add(struct order *order, const struct raw_record *raw, uint64_t key)
{
	struct queued_record *queued = time_queue_add(&order->queue, key, 0, sizeof *queued + raw->body.left);

	*queued =
		(struct queued_record){ raw->offset, raw->type, raw->misc, -raw->body.left & 7, raw->time != NO_TIME };
	memcpy(queued->body, raw->body.pos, raw->body.left);
	order->highest_key = key > order->highest_key ? key : order->highest_key;
}

void order_release(struct order *order, uint64_t last_key)
{
	for (const struct queue_entry *entry; (entry = time_queue_take(&order->queue, last_key));) {
		const struct queued_record *queued = (const void *)entry->body;
		size_t size = entry->size - sizeof *entry - sizeof *queued - queued->padding;
		struct raw_record raw = { cursor_over(queued->body, size, order->rec->big), queued->type, queued->misc,
					  queued->has_time ? entry->time : NO_TIME, queued->offset };

		if (entry->time < order->released_key)
			order->late_count++;
		else
			order->released_key = entry->time;
		order->release(order->rec, &raw);
	}
}

void order_end_round(struct order *order)
{
	order_release(order, order->release_limit);
	order->release_limit = order->highest_key;
}
