/* The start of an event's line, as the kernel, trace-cmd and traceconv write it. */
#ifndef FTRACE_TEXT_PREFIX_H
#define FTRACE_TEXT_PREFIX_H

#include "ftrace/event.h"

struct prefix {
	struct ftrace_event event; /* without its type and values */
	struct str body;
	bool is_systrace;
};

/* False if the line is no event. The results point into it. */
bool prefix_parse(struct str line, struct prefix *prefix);
/* Without what a mail or a log has put before each line: quotation marks, a host, a level, a time. */
struct str line_without_lead(struct str line);

#endif
