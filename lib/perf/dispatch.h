/* Takes framed records to their decoders, in time order, and keeps what some of them say for later ones. */
#ifndef PERF_DISPATCH_H
#define PERF_DISPATCH_H

#include "perf/auxtrace.h"
#include "perf/decode.h"
#include "perf/order/order.h"

struct dispatcher {
	struct perf_recording *rec;
	struct order order;
	struct aux_queue aux;
	bool is_one_of_many;  /* a file of a directory: rounds and damage say nothing about the other files */
	bool round_is_unsure; /* part of a compressed record is still to come, and so part of the round */
	size_t attr_records;  /* met so far */
	struct buffer joined; /* simpleperf's SPLIT bodies so far */
};

void dispatcher_init(struct dispatcher *d, struct perf_recording *rec);
/* Sends what is still queued. */
void dispatcher_drain(struct dispatcher *d);
/* The same, and frees. */
void dispatcher_finish(struct dispatcher *d);

/* Any record that stands by itself, wherever it came from. False if it reported damage that ends the reading. */
bool dispatch(struct dispatcher *d, struct raw_record *raw);
/* A short cut for a record that says nothing about later ones, such as a sample. */
void dispatch_in_order(struct dispatcher *d, struct raw_record *raw);
/*
 * The hot loop, for a recording in the host's byte order that is being sorted: takes the samples that the bytes begin
 * with, while they need only be queued. Returns their size. `file` is as in a raw_record.
 */
size_t dispatch_samples(struct dispatcher *d, struct str bytes, uint64_t offset, struct input *file);

/* Reports damage that nothing can be read past, after all that could be read. Its value is false. */
#define STOP(d, offset, ...)                                                                                           \
	((d)->is_one_of_many ? (void)0 : dispatcher_drain(d), diag_damage((d)->rec->diag, offset, __VA_ARGS__), false)

static inline bool check_size(struct dispatcher *d, const struct raw_record *raw, size_t size)
{
	if (size < RECORD_HEADER_SIZE)
		return STOP(d, raw->offset,
			    "a record's size is %zu, less than its header; nothing after it can be read", size);
	if (size > RECORD_LIMIT)
		return STOP(d, raw->offset, "a record of %zu bytes is past the limit of %d MiB", size,
			    RECORD_LIMIT_MIB);
	return true;
}

#endif
