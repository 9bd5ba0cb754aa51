/* Events from records: tracepoint samples of perf.data or perfsplit, and ftfmt's own lines. */
#ifndef FTRACE_INPUT_RECORDS_H
#define FTRACE_INPUT_RECORDS_H

#include "ftrace/recording.h"

/* Begin with all zeros and `recording`. */
struct record_reader {
	struct ftrace_recording *recording;
	struct intern other_events; /* the names of those that are no tracepoints, whose raw data is something else */
	ARRAY(struct extra) unknown_keys;
	struct buffer parsed;
};

/* For a struct sink, whose context is the reader. */
void record_reader_take(void *context, const struct record *record);
void record_reader_free(struct record_reader *reader);

#endif
