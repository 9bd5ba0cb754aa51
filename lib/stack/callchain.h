/* A sample's whole callchain: what the kernel recorded, completed from the sample's other fields. */
#ifndef STACK_CALLCHAIN_H
#define STACK_CALLCHAIN_H

#include "stack/resolver.h"
#include "stack/unwind/link_register.h"
#include "stack/unwind/unwinder.h"

/* Set `resolver` and `unwinder.rules.objects`; the rest begins as zeros. */
struct callchains {
	struct resolver *resolver;
	chain_entries entries;
	struct unwinder unwinder;
	struct link_states link_states;
	struct table caller_verdicts; /* whether the code at an address can be returned to */
	struct stack_ends ends;	      /* of the chains that the kernel recorded */
};

/* Takes any record but a sample. */
void callchains_note(struct callchains *callchains, const struct record *record);
struct value callchain_completed(struct callchains *callchains, struct sample *sample, const struct record *record);

/* Markers and addresses, leaf first, for a SAMPLE record. Valid until the next call. It may find the sample cut. */
static inline struct value callchain_of(struct callchains *callchains, struct sample *sample, const struct record *r)
{
	if (r->present & (BIT(SAMPLE_BRANCH_FROM) | BIT(SAMPLE_USER_REGS)) || callchains->unwinder.machine.is_powerpc ||
	    UNLIKELY(record_count(r, SAMPLE_CHAIN) >= sample->event->max_stack))
		return callchain_completed(callchains, sample, r);
	return record_has(r, SAMPLE_CHAIN) ? r->values[SAMPLE_CHAIN] : (struct value){ 0 };
}

/* The same for the user part that a CALLCHAIN_DEFERRED record brings, which has no marker. */
struct value callchain_deferred(struct callchains *callchains, struct sample *sample, const struct value *chain);
/* For a chain that resolver_add_chain() stopped in: marks the sample, and takes off the frames that are no callers. */
void callchain_cut(struct callchains *callchains, struct sample *sample, uint64_t time);
/* Warns of the stacks that were cut short, and frees all. */
void callchains_finish(struct callchains *callchains, struct diag *diag);

#endif
