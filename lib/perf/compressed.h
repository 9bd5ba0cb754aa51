/* COMPRESSED and COMPRESSED2 records. The payloads of all those in a file are one zstd stream of records. */
#ifndef PERF_COMPRESSED_H
#define PERF_COMPRESSED_H

#include "perf/dispatch.h"

/* All zeros is the start of a file. */
struct unpacker {
	struct zstd *zstd;
	uint64_t packed_bytes, unpacked_bytes;
	struct buffer carry; /* the start of a record that the next payload completes */
};

/* Dispatches the record, and those that it completes. False if it reported damage that ends the reading. */
bool unpacker_take(struct unpacker *u, struct dispatcher *d, const struct raw_record *raw);
void unpacker_free(struct unpacker *u);

#endif
