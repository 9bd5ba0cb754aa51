/* The events that samples belong to, from ATTR lines or, without those, from the samples. All zeros is none. */
#ifndef STACK_EVENTS_H
#define STACK_EVENTS_H

#include "base/intern.h"
#include "base/mem.h"
#include "records/perf_kinds.h"

#define NO_ATTR UINT64_MAX

struct sampled_event {
	struct str name;    /* empty if the lines do not say */
	uint64_t attr;	    /* its index if an earlier ATTR has the same name; else NO_ATTR */
	size_t number;	    /* its index in the list */
	size_t family;	    /* the number of its first sibling: a hybrid CPU has one event for each type of core */
	bool has_samples;   /* that --event keeps, whatever the other filters do */
	bool is_picked;	    /* by perfsplit, which took the samples of the others out */
	bool is_switch;	    /* it is sampled as a thread leaves the CPU */
	bool is_tracepoint; /* as its ATTR line or the reader of its samples has found */

	bool is_declared; /* by an ATTR line, which gives the rest */
	size_t recording; /* the last that had such a line */
	bool is_dummy, has_chains, has_lbr_stacks;
	bool skips_branches; /* its branch stacks have only some types */
	size_t max_stack;    /* the most addresses that the kernel puts in a chain; SIZE_MAX if that is unknown */
	uint64_t config, user_regs_mask, user_stack_size;
};

struct sampled_events {
	ARRAY(struct sampled_event *) list; /* in the order of arrival */
	struct intern by_name, families;
	struct table by_attr;
	struct sampled_event *last;
	size_t longest_name;
	size_t recording; /* count it up before another input, whose events join those of their names */
};

void events_declare(struct sampled_events *events, const struct record *attr);
/* Adds the event if it is new. `attr` may be NO_ATTR. */
struct sampled_event *events_find_anew(struct sampled_events *events, struct str name, uint64_t attr);

static inline struct sampled_event *events_find(struct sampled_events *events, struct str name, uint64_t attr)
{
	if (!events->last || events->last->attr != attr || !str_equal_short(events->last->name, name))
		events->last = events_find_anew(events, name, attr);
	return events->last;
}

/* The same, but NULL if it is new. */
const struct sampled_event *events_known(const struct sampled_events *events, struct str name, uint64_t attr);
void events_free(struct sampled_events *events);

/* NULL if no ATTR had this index. */
static inline struct sampled_event *events_at(const struct sampled_events *events, uint64_t attr)
{
	return table_get(&events->by_attr, attr);
}

#endif
