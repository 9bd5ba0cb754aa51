/* A recording that is read a part at a time, so that several can be merged; and each format's reader. */
#ifndef FTRACE_INPUT_STREAM_H
#define FTRACE_INPUT_STREAM_H

#include "cli/source.h"
#include "ftrace/recording.h"

struct event_stream {
	void *reader; /* NULL if there is nothing to read */
	/*
	 * Hands some events to the recording's sink. False once there are no more. A sorted stream hands over exactly
	 * those up to *time, and then sets that to the time of its next. Any other leaves *time alone.
	 */
	bool (*advance)(void *reader, uint64_t *time);
	void (*close)(void *reader); /* may hand over the last events of a stream that is not sorted */
	bool is_sorted;
};

/* For lines that were merged from several files. It may return NULL, and then reports why. */
typedef struct ftrace_recording *add_recording_function(void *context, const struct event_sink *sink);

/* trace-cmd's files, versions 6 and 7, and Perfetto traces. A pipe is spooled first. */
struct event_stream dat_open(struct input *in, struct ftrace_recording *recording);
struct event_stream perfetto_open(struct input *in, struct ftrace_recording *recording);
/* Tracepoint samples of perf.data or perfsplit, and ftfmt's own lines. */
struct event_stream records_open(struct source *input, struct ftrace_recording *recording,
				 add_recording_function *add_recording, void *context);
/* Text of the kernel, trace-cmd report, perf script or systrace, also in a kernel log. */
struct event_stream text_trace_open(struct input *in, struct ftrace_recording *recording);
/* A probe for that. False if record lines come first, or if the text ends with neither. */
bool text_trace_is_ahead(void *context, struct input *in);

/* For events that were lost at no known time, on no known CPU. */
static inline struct event_loss unplaced_loss(uint64_t count)
{
	return (struct event_loss){ .time = NO_TIME, .cpu = NO_ID, .count = count };
}

/* Reads to the end, and closes. */
static inline void event_stream_drain(const struct event_stream *stream)
{
	if (!stream->reader)
		return;
	while (stream->advance(stream->reader, &(uint64_t){ UINT64_MAX }))
		continue;
	stream->close(stream->reader);
}

#endif
