/* The sink that pairs events into spans. The filters then apply to the spans. */
#ifndef FTRACE_SPANS_PAIRING_H
#define FTRACE_SPANS_PAIRING_H

#include "ftrace/spans/pairs.h"

struct span_options {
	unsigned types;	  /* bit i: enum span_type i */
	const char *arch; /* the value of --arch, or NULL */
	bool keeps_open, shows_stacks;
	bool is_summed; /* so nothing is written before the end */
};

struct span_pairing {
	const struct event_sink *next; /* which gets all but the events */
	struct event_sink sink;
	struct diag *diag;
	const struct syscall_table *calls; /* of --arch, or NULL */
	struct pair_rules pairs;
	struct arena arena; /* of the roles */
	struct span_domains domains;
	struct event_values values;
	struct ended_spans ended;
	struct tracks tracks;
	struct span_step step;
	uint64_t cpu_count;	    /* 0 unless the recording tells it */
	uint64_t next_release;	    /* the position at which to try again */
	uint64_t position_at_pause; /* when a live input last kept us waiting */
	uint64_t written_too_soon;  /* spans that a later loss reached back to */
};

/* The value of --spans as a mask. A mistake is a usage error. */
unsigned span_types_of(const char *list);
/* Returns the sink to feed. Spans go to the tool's chain, after its filter. The pairing must not move afterwards. */
const struct event_sink *span_pairing_start(struct span_pairing *pairing, struct span_options options,
					    struct tool *tool, struct event_filter *filter,
					    const struct event_sink *next);
/* Hands on the last spans, and warns of those that were left out. */
void span_pairing_finish(struct span_pairing *pairing);

#endif
