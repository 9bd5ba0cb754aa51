/* The one way into a recording: perf.data or its lines, either of which gives the same records in the same order. */
#ifndef CLI_RECORD_SOURCE_H
#define CLI_RECORD_SOURCE_H

#include "cli/source.h"
#include "perf/recording.h"

struct record_source {
	struct tool *tool;
	struct sink sink, watched;
	struct perf_options options;
	struct perf_reader *perf; /* one of these two is NULL */
	struct line_reader *lines;
	uint64_t lost_records, lost_samples, truncations;
	/* For lines of the first release, which left off-CPU samples packed in their `raw`. */
	bool has_off_cpu_event;
	struct perf_recording saved; /* only the byte order and the threads */
};

/* It must not move afterwards. `options` may be NULL. */
void record_source_open(struct record_source *records, struct source *source, const struct perf_options *options,
			const struct sink *sink);
/* Hands over some more records. False once it is time to close. */
bool record_source_step(struct record_source *records);
/* Hands over the rest, and warns once if the kernel lost data. */
void record_source_close(struct record_source *records);
/* Does all three. */
void source_read_records(struct source *source, const struct perf_options *options, const struct sink *sink);

#endif
