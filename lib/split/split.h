/*
 * perfsplit --split: routes each data line to one shard, and each sideband record to the shards that need it.
 * A shard may come into being late, so sideband records wait in journals until a shard catches up with them.
 */
#ifndef SPLIT_SPLIT_H
#define SPLIT_SPLIT_H

#include "base/journal.h"
#include "line/writer.h"
#include "records/perf_kinds.h"
#include "split/shard.h"

enum split_key { SPLIT_CPU, SPLIT_PID, SPLIT_EVENT };

struct splitter {
	enum split_key key;
	struct diag *diag;
	struct writer *writer;
	struct output line; /* where the writer now writes; what others put here goes to every shard */
	struct shards shards;
	struct journal common;	 /* the lines that every shard gets */
	struct journal linked;	 /* the lines of one process or CPU, each linked to the one before */
	struct table last_links; /* by pid or cpu */
	uint64_t last_link;
	ARRAY(uint64_t) trail;
};

/* Takes over the writer's output. */
void split_init(struct splitter *s, enum split_key key, const char *directory, struct writer *writer,
		struct diag *diag);
void split_take(struct splitter *s, const struct record *record);
void split_finish(struct splitter *s);

#endif
