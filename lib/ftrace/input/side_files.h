/* --kallsyms and --btf, which replace or add to a recording's own symbols and BTF once those are needed. */
#ifndef FTRACE_INPUT_SIDE_FILES_H
#define FTRACE_INPUT_SIDE_FILES_H

#include "base/side_file.h"
#include "cli/options.h"
#include "ftrace/recording.h"

struct side_files {
	struct side_file kallsyms;
	struct side_file *btf;	  /* up to one without a path; a directory is not opened */
	bool has_several_readers; /* as in struct side_file */
};

/* A recording with the files that it may load. */
struct opened_recording {
	struct ftrace_recording recording;
	struct side_files *files;
};

/* `kallsyms` may be NULL. `btf_option` is an index, as that option may be repeated. */
void side_files_open(struct side_files *files, const char *kallsyms, const struct options *options, size_t btf_option,
		     struct diag *diag);
void side_files_offer(struct side_files *files, struct opened_recording *opened);
void side_files_close(struct side_files *files);

#endif
