#include "perf/order.h"

/* Without rounds all goes through files in any case, and more memory would gain little. */
#define MEMORY_WITHOUT_ROUNDS (8 * MIB)

void order_init(struct order *order, struct perf_recording *rec, order_consumer *release)
{
	*order = (struct order){ .release = release,
				 .rec = rec,
				 .queue = { rec->diag, .memory_limit = MEMORY_WITHOUT_ROUNDS } };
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
	order->queue.memory_limit = QUEUE_MEMORY;
}
