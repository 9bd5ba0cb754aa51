/* The sink that applies --event, --instance, --comm, --where and the filters on columns. */
#ifndef FTRACE_OUTPUT_FILTER_H
#define FTRACE_OUTPUT_FILTER_H

#include "ftrace/output/records.h"
#include "ftrace/output/stack_owners.h"
#include "line/filter.h"

#define MAIN_INSTANCE "main"

/* Begin with the filters, the printer's two, and zeros. */
struct event_filter {
	struct filter *columns;
	struct name_filter events, instances, comms;
	struct text_printer *text;
	bool stacks_follow; /* a stack is kept or dropped with its event */
	const struct event_sink *next;
	struct event_sink sink;
	struct record_maker tested;
	struct stack_owners owners;
	struct str shadowed; /* a key of --where that is also the name of some event's field */
	struct buffer names;
};

/* Returns the sink to feed, which is `next` if no filter was given. The filter must not move afterwards. */
const struct event_sink *event_filter_start(struct event_filter *filter, const struct event_sink *next);
/* For spans, which are paired before the filters: whether --event keeps the type, and whether the others keep a span.
 */
bool event_filter_selects(struct event_filter *filter, const struct event_type *type);
bool event_filter_keeps_span(struct event_filter *filter, const struct record *span);
/* Warns of the names that matched nothing. */
void event_filter_finish(struct event_filter *filter, struct diag *diag);

#endif
