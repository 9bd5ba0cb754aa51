/* Samples that wait for the user half of their chain, by thread and by age. All zeros is none. */
#ifndef STACK_INPUT_DEFERRED_H
#define STACK_INPUT_DEFERRED_H

#include "stack/stack.h"

#define DEFERRED_LIMIT_MIB 16

struct waiting {
	struct waiting *older, *newer;
	struct waiting *next_of_thread; /* a ring, in which the newest is followed by the oldest */
	struct sample sample;
	size_t count;
	/* As recorded, so the last two entries are the marker and the cookie. The sample's values follow. */
	uint64_t chain[];
};

/* The kernel writes a user chain once for each entry into it, so later samples of that entry get no other record. */
struct last_chain {
	uint64_t cookie, time;
	size_t count;
	uint64_t chain[];
};

struct deferred {
	struct table newest_by_tid, last_chain_by_tid;
	struct waiting *oldest, *newest;
	size_t bytes;
};

void deferred_hold(struct deferred *deferred, const struct sample *sample, const struct value *chain);
/* Removes the thread's oldest sample, which the caller frees. NULL if it has none. */
struct waiting *deferred_take(struct deferred *deferred, int64_t tid);

/* Takes a CALLCHAIN_DEFERRED record. */
void deferred_keep_chain(struct deferred *deferred, const struct record *record);
/* NULL unless the thread's last chain has this cookie. */
const struct last_chain *deferred_last_chain(const struct deferred *deferred, int64_t tid, uint64_t cookie);
void deferred_forget_thread(struct deferred *deferred, int64_t tid);
/* No sample may be waiting. */
void deferred_free(struct deferred *deferred);

#endif
