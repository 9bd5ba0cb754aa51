/* ftfmt's way in: each of its files, by whichever reader its format needs, to one sink. */
#ifndef FTRACE_INPUT_SOURCE_H
#define FTRACE_INPUT_SOURCE_H

#include "ftrace/input/side_files.h"
#include "ftrace/input/stream.h"
#include "ftrace/input/tracefs.h"

/* The texts are the options' values, or NULL. */
struct ftrace_source_options {
	const char *constants, *kallsyms, *tracefs;
	size_t btf_option; /* its index, as it may be repeated */
	int64_t first_cpu;
	bool loads_symbols_at_once; /* the sink needs all of them, or holds events back for longer than a reader runs */
	bool keeps_chains;	    /* those of perf.data */
	bool writes_metadata; /* that of each file is written together, so several files are read one after another */
};

struct ftrace_source {
	struct tool *tool;
	struct ftrace_source_options options;
	struct side_files side_files;
	struct raw_pages pages;
	ARRAY(struct opened_recording *) opened;
	struct ftrace_recording *recording; /* that is being opened */
	bool closes_input_early;	    /* before its events are printed */
	struct event_stream stream;	    /* of that recording */
};

/* For tool_spec.formats. */
extern const struct input_format ftrace_formats[];

/* A mistake in an option is a usage error. */
void ftrace_source_init(struct ftrace_source *source, struct tool *tool, struct ftrace_source_options options);
void ftrace_source_read(struct ftrace_source *source, const struct event_sink *sink);
/* The types of events last until this. */
void ftrace_source_close(struct ftrace_source *source);

#endif
