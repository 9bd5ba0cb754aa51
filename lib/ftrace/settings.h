/* The options of ftfmt that take more than a look. A mistake in one is a usage error. */
#ifndef FTRACE_SETTINGS_H
#define FTRACE_SETTINGS_H

#include "ftrace/output/printer.h"

/* Each takes NULL for an option that was not given. */
void settings_trace_options(struct printer *printer, const char *list);
void settings_constants(struct printer *printer, const char *list);

struct symbol_file {
	struct input in;
	struct printer *printer;
};

/* Its symbols replace the recording's. Close file->in after the last event. */
void settings_symbols(struct printer *printer, const char *path, struct symbol_file *file);

#endif
