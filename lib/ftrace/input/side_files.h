/* --kallsyms and --btf, which replace a recording's own symbols and BTF once those are needed. */
#ifndef FTRACE_INPUT_SIDE_FILES_H
#define FTRACE_INPUT_SIDE_FILES_H

#include "base/side_file.h"
#include "ftrace/recording.h"

/* It must last as long as the recording. */
struct side_file_offer {
	struct side_file *file;
	struct ftrace_recording *recording;
};

/* These do nothing if the option was not given. */
void offer_kallsyms(struct side_file_offer *offer, struct side_file *file, struct ftrace_recording *recording);
void offer_btf(struct side_file_offer *offer, struct side_file *file, struct ftrace_recording *recording);

#endif
