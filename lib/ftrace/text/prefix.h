/* The start of an event's line, as the kernel, trace-cmd and traceconv write it. */
#ifndef FTRACE_TEXT_PREFIX_H
#define FTRACE_TEXT_PREFIX_H

#include "ftrace/event.h"

struct prefix {
	struct ftrace_event event; /* without its type and values */
	struct span body;
	bool is_systrace;
};

/* False if the line is no event. The results point into it. */
bool prefix_parse(struct span line, struct prefix *prefix);
/* Without what a mail or a log has put before each line: quotation marks, a host, a level, a time. */
struct span line_without_lead(struct span line);

#endif
