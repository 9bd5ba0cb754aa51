/* Bare pages from trace_pipe_raw, with the metadata in a tracefs directory or a copy of one. */
#ifndef FTRACE_INPUT_TRACEFS_H
#define FTRACE_INPUT_TRACEFS_H

#include "base/input.h"
#include "ftrace/recording.h"

/* Hands every format under DIRECTORY/events to the sink. False, with errno set, if that cannot be listed. */
bool tracefs_read_formats(const char *directory, const struct sink *sink);

/* Which of the files to open first: an idle CPU's is empty, which would be an error there. */
size_t tracefs_first_file(char *const *paths, size_t count);

struct raw_pages {
	const char *directory;
	char *const *paths; /* a file for each CPU; none for standard input */
	size_t count;
	int64_t first_cpu; /* for files whose name does not tell */
};

/* `first` is standard input, or the file that tracefs_first_file() chose. */
void tracefs_read_pages(struct input *first, struct ftrace_recording *recording, const struct raw_pages *pages);

#endif
