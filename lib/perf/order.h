/*
 * Puts records in time order in bounded memory. They arrive as sorted runs, a CPU's buffer at a time, so there is
 * no sorting, only merging. What does not fit in memory is merged into temporary files.
 */
#ifndef PERF_ORDER_H
#define PERF_ORDER_H

#include "base/heap.h"
#include "perf/recording.h"

/* Records queued in one round. */
struct generation {
	uint8_t *bytes;
	size_t used;
	struct memory_run *runs;
	size_t run_count;
};

/* Set the first three; the rest starts as zeros. */
struct order {
	void (*release)(void *context, const struct raw_record *raw);
	void *context;
	struct diag *diag;

	bool big;
	struct generation generations[2];
	size_t current;
	struct heap in_memory, in_files;
	struct arena file_runs;
	uint64_t runs_made;
	uint64_t last_key, highest_key, release_limit;
	uint64_t released_key, late_count;
};

/* Equal keys keep their order. The record's body is at most 64 KiB. */
void order_add(struct order *order, const struct raw_record *raw, uint64_t key);
/* Nothing older than the previous round's newest record can still come, so all that is released. */
void order_end_round(struct order *order);
void order_drain(struct order *order);
void order_free(struct order *order);

#endif
