/* The last sink: it writes the kernel's text, systrace text or EVENT records. */
#ifndef FTRACE_OUTPUT_PRINTER_H
#define FTRACE_OUTPUT_PRINTER_H

#include "cli/tool.h"
#include "ftrace/output/records.h"
#include "ftrace/output/text.h"

struct event_printer {
	struct event_sink sink;
	struct tool *tool;
	struct text_printer text;
	struct record_maker records;
	bool wants_text, wants_retval, style_is_fixed;
	uint64_t losses, lost_events;
};

/* The tool has been told whether it prints records. The printer must not move afterwards. */
void printer_init(struct event_printer *printer, struct tool *tool, struct text_options options);
/* Warns once of all the losses. */
void printer_finish(struct event_printer *printer);

#endif
