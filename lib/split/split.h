/*
 * perfsplit --split: routes each data line to one shard, and each sideband record to the shards that need it.
 * A shard may come into being late, so sideband records wait in journals until a shard catches up with them.
 */
#ifndef SPLIT_SPLIT_H
#define SPLIT_SPLIT_H

#include "split/history.h"
#include "split/shard.h"
#include "stack/input/off_cpu.h"

enum split_key { SPLIT_CPU, SPLIT_PID, SPLIT_EVENT };

struct splitter {
	enum split_key key;
	struct diag *diag;
	struct writer *writer;
	struct output line; /* where the writer now writes; what others put here goes to every shard */
	struct shards shards;
	struct journal common; /* the lines that every shard gets */
	struct history history;
	struct intern events;
	ARRAY(struct event_count) event_counts; /* by the number of the event's name */
	struct table sampled;			/* a mark for each shard and event that has a sample in it */
	bool has_picked;

	/* A thread's time off the CPU ends in the sample of another thread's switch, which may go to another shard. */
	struct sampled_events declared;
	struct tracepoints tracepoints;
	struct switch_keys switch_keys;
	struct table waiting;	    /* from a thread that has left the CPU to the shard that has that sample */
	struct table switch_shards; /* a mark for each shard that has a switch, by its number */
};

/* Takes over the writer's output. `directory` and `input` are as for shards_init(). */
void split_init(struct splitter *s, enum split_key key, const char *directory, const struct stat *input,
		struct writer *writer, struct diag *diag);
/* A sink's two functions, whose context is the splitter. The second must run before the END line is written. */
void split_take(void *context, const struct record *record);
void split_end_data(void *context);
void split_finish(struct splitter *s);

#endif
