/* The options of ftfmt that take more than a look. A mistake in one is a usage error. */
#ifndef FTRACE_SETTINGS_H
#define FTRACE_SETTINGS_H

#include "base/input.h"
#include "ftrace/output/text.h"
#include "ftrace/recording.h"

/* Each takes NULL for an option that was not given. */
void settings_trace_options(struct text_options *options, const char *list);
void settings_constants(struct traced_kernel *kernel, const char *list);

struct symbol_file {
	struct input in;
	struct ftrace_recording *recording;
};

/* Its symbols, or its BTF, replace the recording's. Close file->in after the last event. */
void settings_symbols(struct ftrace_recording *recording, const char *path, struct symbol_file *file);
void settings_btf(struct ftrace_recording *recording, const char *path, struct symbol_file *file);

#endif
