/* A sample's whole callchain: what the kernel recorded, completed from the sample's other fields. */
#ifndef STACK_CALLCHAIN_H
#define STACK_CALLCHAIN_H

#include "stack/resolver.h"

/* The fields of SAMPLE that it reads. */
#define CALLCHAIN_SAMPLE_FIELDS                                                                                        \
	(BIT(SAMPLE_CHAIN) | BIT(SAMPLE_BRANCH_FROM) | BIT(SAMPLE_BRANCH_TO) | BIT(SAMPLE_USER_STACK))

/* Set the first two; the rest begins as zeros. */
struct callchains {
	struct diag *diag;
	struct resolver *resolver;
	ARRAY(uint64_t) entries;
	bool has_warned_of_unwinding;
};

/* Markers and addresses, leaf first, for a SAMPLE record. Valid until the next call. */
struct value callchain_of(struct callchains *callchains, const struct sample *sample, const struct record *record);
void callchains_finish(struct callchains *callchains);

#endif
