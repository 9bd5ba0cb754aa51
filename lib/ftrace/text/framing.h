/* The lines that stand around the events of a trace that was saved as text, or as a systrace page. */
#ifndef FTRACE_TEXT_FRAMING_H
#define FTRACE_TEXT_FRAMING_H

#include "ftrace/event.h"

struct text_heading {
	uint64_t cpu_count, overwritten;
};

/* The kernel's two notices, trace-cmd's and ours. */
bool line_parse_loss(struct str line, struct event_loss *loss);
bool line_begins_trace(struct str line);
/* Whether the kernel or trace-cmd has put it there, and it tells of no event. */
bool line_is_framing(struct str line);
/* Sets what the line tells, if it is of the kernel's heading or of trace-cmd's. */
void line_parse_heading(struct str line, struct text_heading *heading);

bool line_begins_page(struct str line);
/* Whether a line of a page is of its trace. It may shorten the line. `is_in_data` begins as false. */
bool line_is_page_data(struct str *line, bool *is_in_data);

#endif
