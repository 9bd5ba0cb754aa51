/* The options of ftfmt that take more than a look. A mistake in one is a usage error. */
#ifndef FTRACE_SETTINGS_H
#define FTRACE_SETTINGS_H

#include "ftrace/output/text.h"

/* Each takes NULL for an option that was not given. */
void settings_trace_options(struct text_options *options, const char *list);
void settings_constants(struct traced_kernel *kernel, const char *list);

#endif
