/*
 * perfsplit --split: routes each data line to one shard, and each sideband record to the shards that need it.
 * A shard may come into being late, so sideband records wait in journals until a shard catches up with them.
 */
#ifndef SPLIT_SPLIT_H
#define SPLIT_SPLIT_H

#include "split/history.h"
#include "split/switches.h"

enum split_key { SPLIT_CPU, SPLIT_PID, SPLIT_EVENT };

struct splitter {
	enum split_key key;
	struct diag *diag;
	struct writer *writer;
	struct output line; /* where the writer now writes; what others put here goes to every shard */
	struct shards shards;
	struct journal common; /* the lines that every shard gets */
	struct history history;
	struct switches switches;
	struct intern events; /* to a struct event_count */
	ARRAY(struct event_count *) event_counts;
	struct table sampled; /* a mark for each shard and event that has a sample in it */
	bool has_picked;
};

/* Takes over the writer's output. `directory` and `input` are as for shards_init(). */
void split_init(struct splitter *s, enum split_key key, const char *directory, const struct stat *input,
		struct writer *writer, struct diag *diag);
void split_take(struct splitter *s, const struct record *record);
/* Call before the END line is written. */
void split_end_data(struct splitter *s);
void split_finish(struct splitter *s);

#endif
