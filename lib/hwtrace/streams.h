/*
 * One kind of hardware trace, from AUXTRACE_INFO, AUXTRACE and AUXDATA records or from bare bytes, to a decoder.
 * A trace is a set of streams, one for each `idx`; a stream is a run of buffers; a buffer arrives in pieces.
 */
#ifndef HWTRACE_STREAMS_H
#define HWTRACE_STREAMS_H

#include "base/buffer.h"
#include "line/filter.h"
#include "records/perf_kinds.h"

#define STREAMS_MAX 65536
#define SIZE_UNKNOWN UINT64_MAX
/* A decoder may load this many bytes past the end of what it is given. Their values mean nothing. */
#define TRACE_SLACK 32

/* A decoder's own state for a stream begins with this. */
struct trace_stream {
	uint64_t idx;
	int64_t cpu, pid, tid;
	uint64_t pos;	      /* of the first byte that the decoder has not consumed */
	uint64_t buffer_pos;  /* of the present buffer's first byte */
	uint64_t buffer_size; /* SIZE_UNKNOWN for bare bytes, and where the AUXTRACE line is missing */
	uint64_t file_offset; /* of the buffer's first byte, or NO_OFFSET */
	struct buffer carried;
	uint64_t absent; /* the size of buffers whose bytes never came, before any that did */
	bool had_bytes;
	bool is_open, has_begun, is_wanted, overlaps; /* of the present buffer; it overlaps one before it */
};

enum confidence { CONFIDENCE_NONE, CONFIDENCE_FAIR, CONFIDENCE_SURE };

struct trace_format {
	uint64_t type; /* in AUXTRACE_INFO */
	/* Judges the first bytes of a stream. Once sure, it must not be less so with more of them. */
	enum confidence (*recognize)(const uint8_t *bytes, size_t len);
};

struct trace_decoder {
	size_t stream_size;
	/* A buffer's first bytes are about to come. */
	void (*begin)(void *context, struct trace_stream *stream);
	/* Returns how many bytes it consumed. The rest come again with what follows, unless they were the last. */
	size_t (*decode)(void *context, struct trace_stream *stream, const uint8_t *bytes, size_t len, bool is_last);
	/* Whatever comes next, if anything, does not continue what came before. May be NULL. */
	void (*interrupt)(void *context, struct trace_stream *stream);
};

/* The first ATTR of a PMU. */
struct trace_event {
	struct str name;
	uint64_t period, config; /* 0 if not known */
};

struct hwtrace {
	const struct trace_format *format;
	const struct trace_decoder *decoder;
	void *context;
	struct diag *diag;
	struct filter *filter; /* picks whole streams; may be NULL */
	struct sink others;    /* hwtrace_read()'s */

	enum { TRACE_UNDECIDED, TRACE_OURS, TRACE_FOREIGN } identity;
	uint64_t foreign_type;
	bool had_bytes;
	struct table events; /* by PMU type */
	struct arena arena;
	struct table by_idx;
	ARRAY(struct trace_stream *) streams;
	struct buffer joined;
};

void hwtrace_init(struct hwtrace *trace, const struct trace_format *format, const struct trace_decoder *decoder,
		  void *context, struct diag *diag);
/* Takes any record. True if it was part of the trace, and so is replaced by what the decoder makes of it. */
bool hwtrace_take(struct hwtrace *trace, const struct record *record);
/* The next bytes of a trace that is one bare stream. */
void hwtrace_take_bare(struct hwtrace *trace, struct str bytes);
/* Ends every stream, and frees. */
void hwtrace_finish(struct hwtrace *trace);

static inline const struct trace_event *hwtrace_event(const struct hwtrace *trace, uint64_t pmu_type)
{
	return table_get(&trace->events, pmu_type);
}

/* Where a byte of the present buffer lay in the recording, for messages. */
static inline uint64_t stream_offset(const struct trace_stream *stream, uint64_t pos)
{
	return stream->file_offset == NO_OFFSET ? NO_OFFSET : stream->file_offset + (pos - stream->buffer_pos);
}

#endif
