/* --fold: a line for each distinct stack of one event, as flame graph tools take them. */
#ifndef PROFILE_FOLD_H
#define PROFILE_FOLD_H

#include "base/output.h"
#include "line/filter.h"
#include "profile/tally.h"
#include "stack/stack.h"

/* Set the first three; the rest begins as zeros. */
struct fold {
	const struct sampled_events *events;
	struct name_filter *event_filter;
	bool counts_samples; /* rather than adding their periods */

	const struct sampled_event *chosen, *other; /* the second is one that was left out */
	uint64_t left_out;
	struct intern label_set; /* the names as they are written */
	ARRAY(struct span) labels;
	const struct interned *last_comm;
	uint32_t last_comm_label;
	struct tally stacks;
	struct buffer text;

	/* The stacks that have not been counted yet. */
	struct buffer keys;
	size_t key_ends[TALLY_BATCH], waiting;
	uint64_t weights[TALLY_BATCH];
};

/* A stack_sink whose context is a struct fold. */
void fold_add(void *context, const struct stack *stack);
/* Writes the lines and frees everything. */
void fold_finish(struct fold *fold, struct output *out, struct diag *diag);

#endif
