/* The keys begin_KEY and end_KEY: the values that a span takes from its first and last event. */
#ifndef FTRACE_SPANS_EVENT_VALUES_H
#define FTRACE_SPANS_EVENT_VALUES_H

#include "ftrace/output/records.h"

enum span_side { SIDE_BEGIN, SIDE_END, SIDE_COUNT };

struct event_values {
	struct side {
		struct key_set keys; /* without their prefix */
		struct record_maker maker;
	} sides[SIDE_COUNT];
	struct extra *extras;
	bool wants_stack;
};

/* Finds such keys among the tool's. It must not move afterwards. */
void event_values_init(struct event_values *values, const struct key_set *keys, struct text_printer *text);
/* Appends the event's values for that side, as a tuple. */
void event_values_read(struct event_values *values, enum span_side which, const struct ftrace_event *event,
		       struct buffer *tuple);
/* Gives them to the span as its extras. */
void event_values_attach(const struct event_values *values, const struct str tuples[SIDE_COUNT], struct record *span);
void event_values_free(struct event_values *values, struct diag *diag);

#endif
