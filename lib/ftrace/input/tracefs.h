/* Bare pages from trace_pipe_raw, with the metadata in a tracefs folder or a copy of one. */
#ifndef FTRACE_INPUT_TRACEFS_H
#define FTRACE_INPUT_TRACEFS_H

#include "ftrace/output/printer.h"

/* Hands every format under FOLDER/events to the sink. False, with errno set, if that cannot be listed. */
bool tracefs_read_formats(const char *folder, const struct sink *sink);

/* Which of the files to open as the tool's input: an idle CPU's is empty, which would be an error there. */
size_t tracefs_first_file(char *const *paths, size_t count);

struct raw_pages {
	const char *folder;
	char *const *paths; /* a file for each CPU; none for standard input */
	size_t count;
	int64_t first_cpu; /* for files whose name does not tell */
};

/* The tool's input is standard input, or the file that tracefs_first_file() chose. */
void tracefs_read_pages(struct printer *printer, const struct raw_pages *pages);

#endif
