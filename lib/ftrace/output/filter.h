/* The sink that applies --event, --instance, --comm and the filters on columns. */
#ifndef FTRACE_OUTPUT_FILTER_H
#define FTRACE_OUTPUT_FILTER_H

#include "base/buffer.h"
#include "ftrace/sink.h"
#include "line/filter.h"

#define MAIN_INSTANCE "main"

/* Begin with the filters, and zeros. */
struct event_filter {
	struct filter *columns;
	struct name_filter events, instances, comms;
	const struct event_sink *next;
	struct event_sink sink;
	struct buffer names;
};

/* Returns the sink to feed, which is `next` if no filter was given. The filter must not move afterwards. */
const struct event_sink *event_filter_start(struct event_filter *filter, const struct event_sink *next);
/* Warns of the names that matched nothing. */
void event_filter_finish(struct event_filter *filter, struct diag *diag);

#endif
