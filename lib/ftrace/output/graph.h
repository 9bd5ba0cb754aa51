/* The function_graph tracer's call tree. */
#ifndef FTRACE_OUTPUT_GRAPH_H
#define FTRACE_OUTPUT_GRAPH_H

#include "ftrace/output/text.h"

/* From now on the events of that buffer are part of a tree. */
void graph_begin(struct text_printer *text, struct str instance);
/* False if the event is no part of a tree, and needs an ordinary line. */
bool graph_event(struct text_printer *text, const struct ftrace_event *event);

#endif
