/* The sink that applies --event, --instance, --comm, --where and the filters on columns. */
#ifndef FTRACE_OUTPUT_FILTER_H
#define FTRACE_OUTPUT_FILTER_H

#include "cli/tool.h"
#include "ftrace/output/records.h"
#include "ftrace/output/stack_owners.h"

#define MAIN_INSTANCE "main"

struct event_filter {
	struct filter *lines; /* what applies to lines of any kind */
	const struct event_keys *event_keys;
	struct name_filter events, instances;
	struct text_printer *text;
	bool stacks_follow;	  /* a stack is kept or dropped with its event */
	bool is_first;		  /* no sink comes before it */
	bool is_settled;	  /* each of its parts has matched */
	struct kind partial_kind; /* EVENT, for asking about all events that have some value */
	const struct event_sink *next;
	struct event_sink sink;
	struct record_maker tested;
	struct stack_owners owners;
	struct str shadowed;	    /* a key of --where that is also the name of some event's field */
	struct table checked_types; /* without a format, whose fields only their events tell */
	struct buffer names;
};

/* `instances` is the value of --instance, or NULL. */
void event_filter_init(struct event_filter *filter, struct tool *tool, const char *events, const char *instances,
		       struct text_printer *text, bool stacks_follow);
/* Returns the sink to feed, which is `next` if no filter was given. The filter must not move afterwards. */
const struct event_sink *event_filter_start(struct event_filter *filter, const struct event_sink *next, bool is_first);
/* Spans are paired before the filters: whether --event keeps the type, and whether the others keep a span. */
bool event_filter_selects(struct event_filter *filter, const struct event_type *type);
bool event_filter_keeps_span(struct event_filter *filter, const struct record *span);
/* Warns of the names that matched nothing. */
void event_filter_finish(struct event_filter *filter, struct diag *diag);

/* Whether any filter but --event was given. */
static inline bool event_filter_tests_headers(const struct event_filter *filter)
{
	return filter_is_active(filter->lines) || filter->instances.text;
}

#endif
