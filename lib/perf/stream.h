/* The records that follow the header, cut apart. */
#ifndef PERF_STREAM_H
#define PERF_STREAM_H

#include "perf/dispatch.h"

struct record_stream {
	struct dispatcher *dispatcher;
	struct input *in;
	struct input *file; /* the same, if its records can be read again until all are released; else NULL */
	uint64_t end;
	struct zstd *zstd; /* NULL until there is a compressed record */
	uint64_t packed_bytes, unpacked_bytes;
	struct buffer carry; /* the start of a record that the next compressed one completes */
	bool has_stopped;    /* at damage, which has been reported */
	bool is_done;	     /* before the end, as no more is wanted */
};

/* For `size` bytes of records, or for UINT64_MAX up to the end. */
void stream_open(struct record_stream *stream, struct dispatcher *d, struct input *in, uint64_t size);
/* Takes one record or more. False once there are none. */
bool stream_step(struct record_stream *stream);
/* False if it reported damage and had to stop. */
bool stream_close(struct record_stream *stream);

#endif
