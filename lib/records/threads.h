/* The name and process of each thread, from COMM and FORK records. All zeros is an empty set. */
#ifndef RECORDS_THREADS_H
#define RECORDS_THREADS_H

#include "base/intern.h"
#include "records/perf_kinds.h"

struct thread_state {
	uint64_t since;
	int64_t pid;		     /* NO_ID if unknown */
	const struct interned *comm; /* NULL if unknown; equal names share one entry */
};

struct threads {
	bool keeps_history; /* set before use if look-ups go back in time */
	struct table by_tid;
	struct intern names;
};

/* Takes any record, and ignores those that say nothing about threads. */
void threads_note(struct threads *threads, const struct record *record);

/*
 * The thread as of `time`: as last heard of for NO_TIME, and as first heard of for any time before that.
 * NULL if it is unknown. Thread 0 is always "swapper". Valid until the next threads_note().
 */
const struct thread_state *threads_find(struct threads *threads, int64_t tid, uint64_t time);

void threads_free(struct threads *threads);

#endif
