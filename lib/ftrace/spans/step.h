/* One event on its way to spans: its fields, whether it came with a format or as text, and what may take it. */
#ifndef FTRACE_SPANS_STEP_H
#define FTRACE_SPANS_STEP_H

#include "ftrace/output/shown.h"
#include "ftrace/spans/tracks.h"
#include "ftrace/text/pairs.h"

enum span_field {
	FIELD_PREV_COMM,
	FIELD_PREV_PID,
	FIELD_PREV_STATE,
	FIELD_NEXT_COMM,
	FIELD_NEXT_PID,
	FIELD_PID,
	FIELD_CHILD_PID,
	FIELD_ID,
	FIELD_IRQ,
	FIELD_NAME,
	FIELD_VEC,
	FIELD_DEV,
	FIELD_RWBS,
	FIELD_SECTOR,
	FIELD_NR_SECTOR,
	FIELD_FUNC,
	FIELD_DEPTH,
	FIELD_CALLTIME,
	FIELD_RETTIME,
	FIELD_BUF,
	FIELD_VALUE,
	SPAN_FIELD_COUNT
};

struct span_step;

/* What is worked out once for each type of event. */
struct span_role {
	void (*take)(struct span_step *step);
	bool is_selected;
	int16_t fields[SPAN_FIELD_COUNT]; /* indices, or -1 */
	struct shown_field shown;	  /* that names its spans */
};

struct span_step {
	struct tracks *tracks;
	struct text_printer *text;
	const struct ftrace_event *event;
	const struct span_role *role;
	uint64_t blind_switches; /* that did not tell which task they took off the CPU */
	struct pairs pairs;	 /* of an event without a format */
	struct buffer unescaped;
};

void span_role_find_fields(struct span_role *role, const struct event_type *type);
/* Sets `event` and `role`. */
void step_begin(struct span_step *step, const struct ftrace_event *event, const struct span_role *role);
/* False if the event lacks it. */
bool step_number(const struct span_step *step, enum span_field field, uint64_t *number);
/* Its data is NULL if the event lacks it. It lasts until the next call. */
struct str step_text(struct span_step *step, enum span_field field);
/* The role's shown field, likewise. */
struct str step_shown(struct span_step *step);

/* The idle tasks of all CPUs have one number. */
static inline uint64_t task_key(const struct ftrace_event *event)
{
	return event->tid > 0 ? (uint64_t)event->tid : BIT(61) | (uint32_t)event->cpu;
}

/* In sched.c. */
void take_switch(struct span_step *step);
void take_waking(struct span_step *step);
void take_task_change(struct span_step *step); /* fork or exit: discards this tid's open spans */

/* In kernel.c. */
void take_syscall_entry(struct span_step *step);
void take_syscall_exit(struct span_step *step);
void take_raw_syscall_entry(struct span_step *step);
void take_raw_syscall_exit(struct span_step *step);
void take_irq_entry(struct span_step *step);
void take_irq_exit(struct span_step *step);
void take_softirq_entry(struct span_step *step);
void take_softirq_exit(struct span_step *step);
void take_block_issue(struct span_step *step);
void take_block_requeue(struct span_step *step);
void take_block_completion(struct span_step *step);

/* In calls.c. */
void take_call_entry(struct span_step *step);
void take_call_exit(struct span_step *step);

/* In slices.c. */
void take_marker(struct span_step *step);

/* The keys of the two tracks of a task's system call. */
#define RAW_SYSCALL_KEY(tid) ((tid) | BIT(62))

#endif
