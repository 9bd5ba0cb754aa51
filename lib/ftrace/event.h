/* An event with its fields already decoded: what every reader hands to the printer, whatever the source. */
#ifndef FTRACE_EVENT_H
#define FTRACE_EVENT_H

#include "line/record.h"

#define EVENT_FIELDS_MAX 1024
#define FLAG_LETTERS 5

struct event_type;

/*
 * A field's struct value is one of these:
 *   a number   data is NULL; a signed one is extended to 64 bits
 *   bytes      data and their count in `number`: text, or an array in the recording's byte order
 *   a name     bytes in a field that is a number: the symbol or string that stands for an address
 *   absent     the recording does not tell
 */
extern const char absent_mark[1];

static inline struct value value_of_number(uint64_t number)
{
	return (struct value){ number, NULL };
}

static inline struct value value_of_bytes(struct span bytes)
{
	return (struct value){ bytes.len, bytes.data ? bytes.data : "" };
}

static inline struct value value_absent(void)
{
	return (struct value){ 0, absent_mark };
}

static inline bool value_is_absent(struct value value)
{
	return value.data == absent_mark;
}

/* Begin with all zeros. Nothing is kept after the call that takes it. */
struct event {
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
void event_set_flags(struct event *event, unsigned flags, unsigned preempt_count);

#endif
