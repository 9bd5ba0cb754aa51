/*
 * Which event a stack belongs to: the last one of that task on that CPU. An interrupt may come between the two with
 * events of its own, so each context has its last event.
 */
#ifndef FTRACE_OUTPUT_STACK_OWNERS_H
#define FTRACE_OUTPUT_STACK_OWNERS_H

#include "base/arena.h"
#include "base/table.h"
#include "ftrace/event.h"

#define OWNER_CPUS_MAX 16384 /* of all instances together; the stacks of any others belong to no event */

struct stack_owner {
	int64_t tid;
	uint64_t note; /* the caller's, and 0 if there is no such event */
};

/* All zeros is a fresh start. */
struct stack_owners {
	struct table by_cpu;
	struct arena arena;
	struct stack_owner nobody;
};

/* For an event that is no stack. What is returned never moves. */
struct stack_owner *stack_owners_note(struct stack_owners *owners, const struct ftrace_event *event, uint64_t note);
/* The note of the stack's event, or 0. */
uint64_t stack_owners_find(struct stack_owners *owners, const struct ftrace_event *stack);
void stack_owners_free(struct stack_owners *owners);

#endif
