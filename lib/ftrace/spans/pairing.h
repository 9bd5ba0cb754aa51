/* The sink that pairs events into spans, each instance by itself. The filters then apply to the spans. */
#ifndef FTRACE_SPANS_PAIRING_H
#define FTRACE_SPANS_PAIRING_H

#include "ftrace/output/filter.h"
#include "ftrace/spans/step.h"

#define SPAN_INSTANCES_MAX 4096

struct span_pairing {
	unsigned types; /* bit i: enum span_type i */
	struct event_filter *filter;
	const struct sink *spans;
	const struct event_sink *next; /* which gets all but the events */
	struct event_sink sink;
	struct table roles; /* by type */
	struct arena arena;
	struct track_set main_set;
	ARRAY(struct track_set *) other_sets;
	struct intern instances; /* which lead to those */
	struct tracks tracks;
	struct span_step step;
	uint64_t span_count;
};

/* The value of --spans as a mask. A mistake is a usage error. */
unsigned span_types_of(const char *list);
/* Returns the sink to feed. The pairing must not move afterwards. */
const struct event_sink *span_pairing_start(struct span_pairing *pairing, unsigned types, struct event_filter *filter,
					    const struct sink *spans, const struct event_sink *next, struct diag *diag);
/* Warns of the spans that were left out. */
void span_pairing_finish(struct span_pairing *pairing);

#endif
