/* The events of many CPUs, in time order. */
#ifndef FTRACE_INPUT_MERGE_H
#define FTRACE_INPUT_MERGE_H

#include "base/sort/heap.h"
#include "ftrace/input/ring.h"
#include "ftrace/input/stream.h"

#define RINGS_MAX 16384

/* All zeros changes nothing. */
struct merge_options {
	uint32_t multiplier, shift; /* from the clock's ticks to nanoseconds */
	uint64_t offset;
	uint64_t cpu_count; /* of the traced machine */
	/* Runs when a thread is first seen and has no name, at most once a page. */
	void (*find_tasks)(void *context);
	void *context;
};

struct ring_merge {
	struct ftrace_recording *recording;
	const struct merge_options *options;
	struct ring *rings;
	size_t count;
	struct heap unfinished;
	size_t gap_count;    /* rings that lose events between their last and their next */
	struct table sought; /* threads that find_tasks() has run for */
	uint64_t sought_page;
	struct ftrace_event event; /* cleared only once */
	struct buffer held;	   /* a payload, while its ring moves on */
};

/* Among equal times, rings keep their order. */
void ring_merge_init(struct ring_merge *merge, struct ftrace_recording *recording, struct ring *rings, size_t count,
		     const struct merge_options *options);
/* As in a sorted struct event_stream. */
bool ring_merge_advance(struct ring_merge *merge, uint64_t *time);
/* Frees what the rings allocated too, but not their inputs. */
void ring_merge_free(struct ring_merge *merge);

#endif
