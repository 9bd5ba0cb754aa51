/* The one way into a recording: perf.data or its lines, either of which gives the same records in the same order. */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "cli/tool.h"
#include "perf/reader.h"

/* For tool_spec.kinds. */
/* clang-format off */
#define PERF_KINDS { perf_kinds, PERF_KIND_COUNT }
/* clang-format on */

/* Reads FORMAT_PERF or FORMAT_LINES to the end, and warns once if the kernel lost data. `options` may be NULL. */
void source_read(struct tool *tool, enum format format, const struct perf_options *options, const struct sink *sink);

#endif
