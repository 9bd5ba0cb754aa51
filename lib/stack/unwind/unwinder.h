/* The user frames of samples that hold registers and a dump of the stack, as with `perf record --call-graph dwarf`. */
#ifndef STACK_UNWIND_UNWINDER_H
#define STACK_UNWIND_UNWINDER_H

#include "stack/events.h"
#include "stack/unwind/machine.h"
#include "stack/unwind/walk.h"

/* callchains_init() sets it up. */
struct unwinder {
	struct rules rules;
	struct stack_ends ends;

	struct machine machine;
};

/* Whether the SAMPLE was recorded for unwinding. Its dump can still be empty. */
bool sample_has_dump(const struct sampled_event *event, const struct record *sample);
/* As walk_stack(), and counts how it ended. */
enum stack_end unwinder_add_frames(struct unwinder *unwinder, const struct sampled_event *event, const struct record *r,
				   struct view view, chain_entries *chain);
/* Warns of the stacks that were cut short, and frees all. */
void unwinder_finish(struct unwinder *unwinder, struct diag *diag);

#endif
