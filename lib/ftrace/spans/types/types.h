/* What the events of each type of span do. */
#ifndef FTRACE_SPANS_TYPES_TYPES_H
#define FTRACE_SPANS_TYPES_TYPES_H

#include "ftrace/spans/step.h"

/* The key of the second track of a task's system call. */
#define RAW_SYSCALL_KEY(tid) ((tid) | BIT(62))
#define UNKNOWN_NAME "?"

struct span_rule {
	const char *event;
	uint64_t types; /* of the spans that need the event */
	void (*take)(struct span_step *step);
	const char *shown; /* the field whose text names them, or NULL */
};

/* NULL if no type of span needs such events. */
const struct span_rule *span_rule_for(const struct event_type *type);

/* In sched.c. */
void take_switch(struct span_step *step);
void take_waking(struct span_step *step);
void take_wakeup(struct span_step *step);
void take_first_wakeup(struct span_step *step);
void take_birth(struct span_step *step);
void take_task_change(struct span_step *step); /* a birth or a death: discards this tid's open spans */

/* In locks.c. */
void take_lock_begin(struct span_step *step);
void take_lock_end(struct span_step *step);

/* In syscalls.c. */
void take_syscall_entry(struct span_step *step);
void take_syscall_exit(struct span_step *step);
void take_raw_syscall_entry(struct span_step *step);
void take_raw_syscall_exit(struct span_step *step);

/* In interrupts.c. */
void take_irq_entry(struct span_step *step);
void take_irq_exit(struct span_step *step);
void take_softirq_entry(struct span_step *step);
void take_softirq_exit(struct span_step *step);

/* In block.c. */
void take_block_issue(struct span_step *step);
void take_block_requeue(struct span_step *step);
void take_block_completion(struct span_step *step);

/* In calls.c. */
void take_call_entry(struct span_step *step);
void take_call_exit(struct span_step *step);

/* In slices.c. */
void take_marker(struct span_step *step);

/* A name for what has only a number. `room` has PUT_MAX bytes. */
static inline struct str spell_number(char *room, uint64_t number)
{
	return str_between(room, put_signed(room, (int64_t)number));
}

#endif
