/* The events of many CPUs, in time order. */
#ifndef FTRACE_INPUT_MERGE_H
#define FTRACE_INPUT_MERGE_H

#include "ftrace/input/ring.h"
#include "ftrace/recording.h"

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

/* Among equal times, rings keep their order. Frees what the rings allocated, but not their inputs. */
void merge_rings(struct ftrace_recording *recording, struct ring *rings, size_t count,
		 const struct merge_options *options);

#endif
