/* Events from records: tracepoint samples of perf.data or perfsplit, and ftfmt's own lines. */
#ifndef FTRACE_INPUT_RECORDS_H
#define FTRACE_INPUT_RECORDS_H

#include "ftrace/recording.h"

/* For lines that were merged from several files. It may return NULL, and then reports why. */
typedef struct ftrace_recording *add_recording_function(void *context, const struct event_sink *sink);

struct record_reader {
	struct ftrace_recording *recording; /* that takes the metadata */
	add_recording_function *add_recording;
	void *context;
	struct intern recordings;   /* by the names of those files */
	struct intern other_events; /* the names of those that are no tracepoints, whose raw data is something else */
	ARRAY(struct extra) unknown_keys;
	struct buffer parsed;
};

void record_reader_init(struct record_reader *reader, struct ftrace_recording *recording,
			add_recording_function *add_recording, void *context);
/* For a struct sink, whose context is the reader. */
void record_reader_take(void *context, const struct record *record);
void record_reader_free(struct record_reader *reader);

#endif
