/* The run of records that follows the header: framing, compression, and handing each to its decoder in order. */
#ifndef PERF_STREAM_H
#define PERF_STREAM_H

#include "perf/auxtrace.h"
#include "perf/order.h"

struct stream {
	struct recording *rec;
	struct order order;
	struct aux_queue aux;
	bool is_one_of_many; /* a file of a directory: rounds and damage say nothing about the other files */
	size_t attr_records; /* met so far */

	struct zstd *zstd;
	uint64_t packed_bytes, unpacked_bytes;
	struct buffer carry;  /* the start of a record that the next compressed one completes */
	struct buffer joined; /* simpleperf's SPLIT bodies so far */
};

void stream_init(struct stream *stream, struct recording *rec);
/* Peeks at the first records for events and their names. It consumes nothing. */
void stream_look_ahead(struct stream *stream, struct input *in, uint64_t size);
/* Reads `size` bytes of records, or for UINT64_MAX up to the end. False if it reported damage and had to stop. */
bool stream_read(struct stream *stream, struct input *in, uint64_t size);
/* Sends what is still queued, and frees it all. */
void stream_finish(struct stream *stream);

#endif
