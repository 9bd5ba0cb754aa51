/* ftfmt's way in: each of its files, by whichever reader its format needs, to one sink. */
#ifndef FTRACE_INPUT_SOURCE_H
#define FTRACE_INPUT_SOURCE_H

#include "cli/tool.h"
#include "ftrace/input/tracefs.h"

#define RECORDINGS_MAX 1024

/* Set all but the last. The texts are the options' values, or NULL. */
struct ftrace_source {
	struct tool *tool;
	const char *constants, *kallsyms, *btf;
	struct raw_pages pages;
	bool loads_symbols_at_once; /* the sink needs all of them, or holds events back for longer than a reader runs */
	ARRAY(struct opened_recording *) opened;
};

void ftrace_source_read(struct ftrace_source *source, const struct event_sink *sink);
/* The types of events last until this. */
void ftrace_source_close(struct ftrace_source *source);

#endif
