/* An event with its fields already decoded: what every reader hands to the printer, whatever the source. */
#ifndef FTRACE_EVENT_H
#define FTRACE_EVENT_H

#include "tracefmt/value.h"

#define FLAG_LETTERS 5

struct event_type;

/* Begin with all zeros. Nothing is kept after the call that takes it. */
struct trace_event {
	struct event_type *type;
	const struct value *values; /* one for each field of the type */
	uint64_t time;
	int64_t cpu, tid, tgid;	    /* NO_ID if unknown */
	struct span comm;	    /* data is NULL if unknown */
	char flags[8];		    /* the kernel's letters; empty if unknown */
	struct span instance;	    /* empty for the main buffer */
	struct span clock;	    /* empty if it counts nanoseconds */
	bool is_leaf;		    /* a function_graph entry that its own exit follows at once, */
	uint64_t duration;	    /* after this long */
	const struct extra *extras; /* keys of a record line that are none of the above */
	size_t extra_count;
};

/* From common_flags and common_preempt_count. */
void event_set_flags(struct trace_event *event, unsigned flags, unsigned preempt_count);

#endif
