/* The user frames of samples that hold registers and a dump of the stack, as with `perf record --call-graph dwarf`. */
#ifndef STACK_UNWIND_UNWINDER_H
#define STACK_UNWIND_UNWINDER_H

#include "stack/events.h"
#include "stack/unwind/walk.h"

/* What a recording tells of the machine that made it. */
struct machine {
	bool is_named, big, is_aarch64, is_powerpc;
	/* The recording does not say which bits of a return address hold a signature, but none that a map uses can. */
	uint64_t user_address_bits;
	const struct arch *arches[2]; /* of its 32-bit and 64-bit tasks, or NULL */
};

/* Set `rules.objects`; the rest begins as zeros. */
struct unwinder {
	struct rules rules;
	struct stack_ends ends;
	struct machine machine;
};

/* Takes any record. */
void machine_note(struct machine *machine, const struct record *record);

/* Whether the SAMPLE was recorded for unwinding. Its dump can still be empty. */
bool sample_has_dump(const struct sampled_event *event, const struct record *sample);
/* As walk_stack(), and counts how it ended. */
enum stack_end unwinder_add_frames(struct unwinder *unwinder, const struct sampled_event *event, const struct record *r,
				   struct view view, chain_entries *chain);
/* Warns of the stacks that were cut short, and frees all. */
void unwinder_finish(struct unwinder *unwinder, struct diag *diag);

#endif
