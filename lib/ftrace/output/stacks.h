/* The sink that gives each event the stack that follows it. It holds events back until that can no longer come. */
#ifndef FTRACE_OUTPUT_STACKS_H
#define FTRACE_OUTPUT_STACKS_H

#include "ftrace/event_copy.h"
#include "ftrace/output/stack_owners.h"
#include "ftrace/output/text.h"

#define HELD_EVENTS_LIMIT (4 * MIB)

struct stack_joiner {
	struct text_printer *text;
	bool absorbs; /* a stack that has found its event is no event any more */
	const struct event_sink *next;
	struct event_sink sink;
	struct stack_owners owners;
	struct table unwanted;	   /* the types of which the next sink demands nothing */
	struct buffer held;	   /* a queue of events and of the names of their stacks */
	uint64_t start, held_from; /* of its first entry and of its buffer, as offsets in all that it ever held */
	struct event_room room;
	struct buffer names;
	bool saw_event, saw_stack;
};

/* Returns the sink to feed. The joiner must not move afterwards. */
const struct event_sink *stack_joiner_start(struct stack_joiner *joiner, struct text_printer *text, bool absorbs,
					    const struct event_sink *next);
void stack_joiner_finish(struct stack_joiner *joiner, struct diag *diag);

#endif
