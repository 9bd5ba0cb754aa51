/* A file that an option names beside the inputs, such as a kallsyms. Each input may read it, even if it is a pipe. */
#ifndef BASE_SIDE_FILE_H
#define BASE_SIDE_FILE_H

#include "base/input.h"

struct side_file {
	const char *path; /* NULL if the option was not given */
	struct input whole;
	bool has_several_readers; /* so a pipe must be kept in a temporary file */
};

/* A file that cannot be opened ends the run. `path` may be NULL. */
void side_file_open(struct side_file *file, const char *path, struct diag *diag);
/* Starts a reader at its beginning, for input_close() before the file is closed. */
void side_file_lend(struct side_file *file, struct input *reader);
void side_file_close(struct side_file *file);

#endif
