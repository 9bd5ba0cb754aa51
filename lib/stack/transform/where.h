/* --where, as the first sink of stacks. It keeps or drops a whole sample. */
#ifndef STACK_TRANSFORM_WHERE_H
#define STACK_TRANSFORM_WHERE_H

#include "line/filter.h"
#include "stack/stack.h"

struct stack_where {
	struct filter *filter;
	const struct sample_keys *keys;
	struct stack_sink next;
	bool needs_no_frames; /* so a sample can be tested before it is unwound and named */
};

/* Returns the sink to feed, which is `next` if there is no expression. */
struct stack_sink stack_where_start(struct stack_where *where, struct filter *filter, const struct sample_keys *keys,
				    struct stack_sink next);
bool stack_where_keeps(struct stack_where *where, const struct stack *stack);

#endif
