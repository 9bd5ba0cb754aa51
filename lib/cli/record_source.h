/* The one way into a recording: perf.data or its lines, either of which gives the same records in the same order. */
#ifndef CLI_RECORD_SOURCE_H
#define CLI_RECORD_SOURCE_H

#include "cli/source.h"

/* Reads to the end, and warns once if the kernel lost data. `options` may be NULL. */
void source_read_records(struct source *source, const struct perf_options *options, const struct sink *sink);

#endif
