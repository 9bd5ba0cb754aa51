/* The numbers and strings in a tracepoint sample's raw data. All zeros knows no format. */
#ifndef STACK_TRACEPOINT_H
#define STACK_TRACEPOINT_H

#include "base/arena.h"
#include "base/table.h"
#include "records/perf_kinds.h"

struct tracepoints {
	struct table formats; /* by id */
	struct arena arena;
	unsigned long_size;
	bool big;
};

/* Takes any record, and notes those that describe the raw data. */
void tracepoints_note(struct tracepoints *tracepoints, const struct record *record);
/* Sets the type and value of `found`; false if the data has no such field. */
bool tracepoint_field(const struct tracepoints *tracepoints, uint64_t id, struct str raw, struct str name,
		      struct extra *found);
void tracepoints_free(struct tracepoints *tracepoints);

#endif
