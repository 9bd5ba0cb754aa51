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
	FIELD_COMM,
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
	FIELD_TARGET_CPU,
	FIELD_RET,
	FIELD_FLAGS,
	FIELD_LOCK_ADDR,
	SPAN_FIELD_COUNT
};

struct span_step;

/* What is worked out once for each type of event. */
struct span_role {
	void (*take)(struct span_step *step); /* may be NULL */
	struct pair_role *pairs;	      /* a list */
	bool is_selected;
	uint64_t name;			   /* a hash of the type's */
	int16_t fields[SPAN_FIELD_COUNT];  /* indices, or -1 */
	struct shown_field shown;	   /* that names its spans */
	int shown_index;		   /* of the field that it shows, or -1 */
	const struct syscall_table *calls; /* of its machine, or NULL */
};

#define SHOWN_MEMO_BITS 6

/* A task's state has few values, and its text is slow to make. */
struct shown_memo {
	const struct span_role *role;
	uint64_t number;
	struct word text;
};

struct span_step {
	struct tracks *tracks;
	struct text_printer *text;
	const struct ftrace_event *event;
	const struct span_role *role;
	struct pairs pairs;	 /* of an event without a format; else none */
	struct buffer unescaped; /* each value at its place in the body */
	struct shown_memo memos[1 << SHOWN_MEMO_BITS];
	bool is_repeated; /* the event is another writer's copy of the one before */
	bool has_unnamed_calls;
};

extern const struct word span_field_names[SPAN_FIELD_COUNT];

/* For an event without a format, as step_number() and step_text(). */
bool step_parse_number(const struct span_step *step, struct str name, uint64_t *number);
struct str step_parse_text(struct span_step *step, struct str name);
/* The field's number, or a hash of its text. False if the event lacks it. `index` is in its format, or -1. */
bool step_identify(struct span_step *step, int index, struct str name, uint64_t *id);
/* The text of the role's shown field, until the next call. Its data is NULL if the event lacks it. */
struct str step_shown(struct span_step *step);

/* False if the event lacks it. */
static inline bool step_number(const struct span_step *step, enum span_field field, uint64_t *number)
{
	int index = step->role->fields[field];

	if (index < 0)
		return step_parse_number(step, word_str(&span_field_names[field]), number);
	*number = step->event->values[index].number;
	return !step->event->values[index].data;
}

static inline struct str text_of_value(struct value value)
{
	return value.data && !value_is_absent(value) ? str_to_nul(value.data, (size_t)value.number) : (struct str){ 0 };
}

/* Its data is NULL if the event lacks it. It lasts as long as the event. */
static inline struct str step_text(struct span_step *step, enum span_field field)
{
	int index = step->role->fields[field];

	return index < 0 ? step_parse_text(step, word_str(&span_field_names[field]))
			 : text_of_value(step->event->values[index]);
}

/* The idle tasks of all CPUs have one number. */
static inline uint64_t task_key(const struct ftrace_event *event)
{
	return event->tid > 0 ? (uint64_t)event->tid : BIT(61) | (uint32_t)event->cpu;
}

#endif
