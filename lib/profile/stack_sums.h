/* What --fold and --tree sum up: the distinct stacks of one event, each under its root. */
#ifndef PROFILE_STACK_SUMS_H
#define PROFILE_STACK_SUMS_H

#include "profile/event_choice.h"
#include "profile/stack_table.h"
#include "profile/view.h"

struct stack_sums {
	const struct view_options *options;
	struct event_choice choices[RUN_COUNT];
	struct stack_table stacks;
	const struct location *last_root;
};

/* A stack's first frames, and all the stacks that begin so. */
struct branch {
	uint32_t location, depth;
	uint64_t weights[RUN_COUNT];
	uint64_t self, in_branches[RUN_COUNT]; /* of the stacks that end here, in any run; and of its listed branches */
};

typedef ARRAY(struct branch) branch_list;

/* The context of `finish` is the sums. */
struct stack_sink stack_sums_start(const struct view_options *options, void (*finish)(void *context));
/* Ends the counting, and returns the entries of the chosen event, to be freed. A tag modulo RUN_COUNT is its run. */
struct keyed *stack_sums_list(struct stack_sums *sums, const char *verb, size_t *count);
/*
 * Those branches of such a list that reach the options' limit in either run, and all roots. Each comes before its own,
 * the heaviest first. Locations are one where `ranks` has the same for them, at twice their numbers. The caller frees
 * the items.
 */
branch_list stack_sums_branches(const struct stack_sums *sums, struct keyed *stacks, size_t count,
				const uint32_t *ranks, uint64_t totals[RUN_COUNT]);
void stack_sums_free(struct stack_sums *sums);

#endif
