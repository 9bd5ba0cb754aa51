/* --fold: a line for each distinct stack of one event, as flame graph tools take them. */
#ifndef PROFILE_FOLD_H
#define PROFILE_FOLD_H

#include "base/output.h"
#include "line/name_filter.h"
#include "profile/stack_table.h"

/* Set the first four; the rest begins as zeros. */
struct fold {
	struct locations *locations;
	const struct sampled_events *events;
	struct name_filter *event_filter;
	bool counts_samples; /* rather than adding their periods */

	const struct sampled_event *chosen, *other; /* the second is one that was left out */
	uint64_t left_out;
	const struct location *root; /* stands for the last sample's thread */
	struct stack_table stacks;
};

/* A stack_sink whose context is a struct fold. */
void fold_add(void *context, const struct stack *stack);
/* Writes the lines and frees everything. */
void fold_finish(struct fold *fold, struct output *out, struct diag *diag);

#endif
