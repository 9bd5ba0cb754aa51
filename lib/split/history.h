/*
 * The sideband lines of each process or CPU, kept until a shard needs them. Each is linked to the one before, and a
 * process's first to those that it inherits. When that inheritance grows long, it is cut down to what still holds.
 */
#ifndef SPLIT_HISTORY_H
#define SPLIT_HISTORY_H

#include "base/arena.h"
#include "base/journal.h"
#include "base/table.h"
#include "line/writer.h"
#include "records/threads.h"

/* A link is named by the position in the journal just past it; 0 is none. */
struct link {
	uint64_t previous_own, previous_inherited, previous_any;
	uint64_t common_before; /* the size of the splitter's common journal at the time */
	uint64_t text, len;	/* where the line lies in the journal */
	enum { LINK_OTHER, LINK_MAP, LINK_EXEC, LINK_BIRTH } role;
	int64_t pid, parent;
	uint64_t time, start, size;
};

/* Set `writer`, whose output must be an empty buffer at every call; the rest begins as zeros. */
struct history {
	struct writer *writer;
	struct journal journal;
	struct table owners; /* by pid or cpu */
	struct arena arena;
	struct threads threads;
	uint64_t last_link;
	ARRAY(uint64_t) trail;
};

/* Adds the record's line for a pid or a cpu. With NO_ID it is only for the shard that needs everyone's. */
void history_add(struct history *history, int64_t id, const struct record *record, uint64_t common_before);
/* The process of this FORK record begins anew, from its parent's lines. Add the record next. */
void history_inherit(struct history *history, const struct record *fork, uint64_t common_before);
/* Fills `trail`, newest first, with the owner's links after the given one; everyone's for NO_ID. */
void history_trace(struct history *history, int64_t id, uint64_t after);
struct link history_link(const struct history *history, uint64_t at);
void history_free(struct history *history);

#endif
