/*
 * A queue that gives entries back in order of time, then CPU, then arrival, in bounded memory. Entries that arrive in
 * order form a run, and the runs are merged. When they outgrow their share of memory, they become one run in a file.
 */
#ifndef FTRACE_INPUT_PERFETTO_QUEUE_H
#define FTRACE_INPUT_PERFETTO_QUEUE_H

#include "base/heap.h"
#include "base/input.h"

struct entry {
	uint64_t time;
	uint32_t cpu;
	uint32_t size; /* with this head; a multiple of 8 */
	uint64_t body[];
};

/* Begin with all zeros and `diag`. */
struct queue {
	struct diag *diag;
	struct buffer growing; /* the newest run */
	uint64_t last_time;
	uint32_t last_cpu;

	struct heap heap;
	uint64_t run_count;
	size_t bytes_in_memory, runs_in_file;
	bool has_file;
	struct input file;
};

/* Every CPU number is below this. */
#define CPU_LIMIT 65536
#define RUN_SIZE (256 * KIB)

void queue_end_run(struct queue *queue);

/* Returns the body of a new entry, aligned to 8, for the caller to fill before the next call. */
static inline void *queue_add(struct queue *queue, uint64_t time, uint32_t cpu, size_t body_size)
{
	size_t size = sizeof(struct entry) + ((body_size + 7) & ~(size_t)7);
	struct entry *entry;

	if (UNLIKELY(time < queue->last_time || cpu != queue->last_cpu || queue->growing.len > RUN_SIZE))
		queue_end_run(queue);
	queue->last_time = time;
	queue->last_cpu = cpu;
	entry = (struct entry *)buffer_room(&queue->growing, size);
	queue->growing.len += size;
	memset((char *)entry + size - 8, 0, 8);
	*entry = (struct entry){ time, cpu, (uint32_t)size };
	return entry->body;
}

/* Hands over and forgets the entries up to and including that time. */
void queue_drain(struct queue *queue, uint64_t last, void (*take)(void *context, const struct entry *entry),
		 void *context);
/* It must have been drained. */
void queue_free(struct queue *queue);

#endif
