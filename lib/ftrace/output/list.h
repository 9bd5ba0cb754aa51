/* The sink behind --list: each event of the recording, with its count and its fields. */
#ifndef FTRACE_OUTPUT_LIST_H
#define FTRACE_OUTPUT_LIST_H

#include "base/intern.h"
#include "base/output.h"
#include "ftrace/sink.h"

struct event_list {
	const struct event_sink *next; /* which gets all but the events */
	struct event_sink sink;
	struct intern by_name;
	struct table by_type;
	ARRAY(struct listed_event *) rows;
};

/* Returns the sink to feed. The list must not move afterwards. */
const struct event_sink *event_list_start(struct event_list *list, const struct event_sink *next);
/* Hands over EVENT_SUMMARY records, or prints them as a table if `sink` is NULL; then frees. */
void event_list_finish(struct event_list *list, const struct sink *sink, struct output *out);

#endif
