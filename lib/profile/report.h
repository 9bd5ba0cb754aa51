/* --report: for each event, what share of its period lies in each function (self) and below it (children). */
#ifndef PROFILE_REPORT_H
#define PROFILE_REPORT_H

#include "line/writer.h"
#include "profile/tally.h"
#include "stack/stack.h"

enum sort_key { BY_COMM, BY_PID, BY_TID, BY_CPU, BY_DSO, BY_LEVEL, BY_SYM, SORT_KEY_COUNT };

/* What the keys take from a sample. Those that were not chosen are 0. */
struct sample_group {
	int64_t cpu, pid, tid;
	const struct sampled_event *event;
	const struct interned *comm;
};

struct event_total {
	uint64_t samples, period;
};

/* The row that a location last had, and in which group. */
struct row_cache {
	uint32_t group, row;	      /* the row is 0 if it must be looked up */
	const struct location *label; /* what the keys take from the location; NULL until it is seen */
};

struct report {
	struct locations *locations;
	enum sort_key keys[SORT_KEY_COUNT];
	size_t key_count;
	bool uses[SORT_KEY_COUNT];

	struct intern group_set;
	ARRAY(const struct sample_group *) groups;
	uint32_t last_group;
	struct locations labels;
	ARRAY(struct row_cache) caches; /* by location */
	struct tally rows;
	ARRAY(struct event_total) totals; /* by event */
	uint64_t stack_count;
};

/* `keys` is the value of --sort, or NULL. A bad one is a usage error. */
void report_init(struct report *report, struct locations *locations, const char *keys);
/* A stack_sink whose context is a struct report. */
void report_add(void *context, const struct stack *stack);
/* Writes REPORT records or, if `writer` is NULL, tables. Then frees everything. */
void report_finish(struct report *report, struct output *out, struct writer *writer);

/* The rest is shared with the file that prints. */

enum { ROW_CHILDREN, ROW_SELF, ROW_LAST_STACK, ROW_COUNTERS };

struct row_key {
	uint32_t group, label;
	uint64_t address; /* of a frame that has no symbol */
};

void report_write(struct report *report, struct output *out, struct writer *writer);

#endif
