/* An input, from its path to the reader that the tool's table of formats has for it. */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include <sys/stat.h>

#include "cli/tool.h"
#include "perf/reader.h"

/* clang-format off */
/* For tool_spec.kinds. */
#define PERF_KINDS { perf_kinds, PERF_KIND_COUNT }
/* For tool_spec.formats. Text that no earlier format has taken is read as lines, which says what is wrong with it. */
#define RECORD_FORMATS(reader) \
	{ FORMAT_PERF, 1U << FORMAT_PERF, NULL, reader }, \
	{ FORMAT_LINES, 1U << FORMAT_LINES | 1U << FORMAT_TEXT, NULL, reader }
/* clang-format on */

struct source {
	struct tool *tool;
	struct input in;
	const char *directory;		   /* whose file `data` is the input, if the user named one */
	const struct input_format *format; /* NULL if there is nothing to read; the reason has been reported */
};

/* `path` is NULL or "-" for standard input, and `forced` the value of --from or NULL. The probes get the context. */
struct source source_open(struct tool *tool, const char *path, const char *forced, void *context);
/* Runs the format's reader, and closes the input. */
void source_read(struct source *source, void *context);
/* Does both. */
void source_read_path(struct tool *tool, const char *path, void *context);

static inline enum format source_format(const struct source *source)
{
	return source->format ? source->format->name : FORMAT_NONE;
}

/* Of a file, of a --threads directory's `data`, or of standard input. All zeros if there is none. */
struct stat input_status(const char *path);
/* Reports binary input that is in none of the tool's formats. */
void source_reject(struct tool *tool);

#endif
