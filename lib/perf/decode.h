/* One stored record to a struct record, and on to the sink. A decoder returns what is wrong, or NULL. */
#ifndef PERF_DECODE_H
#define PERF_DECODE_H

#include "perf/recording.h"

/* The sample_id that ends kernel records other than samples: whose they are, and when and where they happened. */
struct trailer {
	const struct attr *attr; /* NULL if the event is unknown */
	uint64_t time;
	int64_t cpu, pid, tid;
};

struct trailer trailer_read(const struct perf_recording *rec, const struct raw_record *raw);

const char *perf_sample_decode(struct perf_recording *rec, const struct raw_record *raw, struct record *r);
/*
 * An off-CPU sample's own fields are those of the BPF program that wrote it, so they are replaced by what its raw data
 * holds. False if that is too short.
 */
bool perf_sample_unpack_off_cpu(struct perf_recording *rec, struct record *r);
/* Counter values in the event's read format, into the READ_* fields counted from `first`. */
void counters_decode(struct perf_recording *rec, const struct attr *attr, struct cursor *c, struct record *r,
		     unsigned first);
void branches_decode(struct perf_recording *rec, const struct attr *attr, struct cursor *c, struct record *r);

/* For records other than samples. A type that we do not know becomes UNKNOWN. */
const char *sideband_decode(struct perf_recording *rec, const struct raw_record *raw, struct record *r);
void sideband_decode_unknown(const struct raw_record *raw, struct record *r);
uint64_t sideband_time(const struct perf_recording *rec, const struct raw_record *raw);

/* Without decoding the rest. NO_TIME if the record has none. */
static inline uint64_t record_time(const struct perf_recording *rec, const struct raw_record *raw)
{
	const struct attr *attr;

	if (UNLIKELY(raw->type != RECORD_SAMPLE))
		return sideband_time(rec, raw);
	attr = attrs_of_sample(&rec->attrs, &raw->body);
	if (!attr || !(attr->sample_type & HAS_TIME) || raw->body.left < attr->time_offset + 8)
		return NO_TIME;
	return load64(raw->body.pos + attr->time_offset, raw->body.big);
}

/* Settles the event's name, and hands over its ATTR record. */
void deliver_attr(struct perf_recording *rec, struct attr *attr);
/* For a record that is no sample, or a sample with that problem. */
void deliver_other(struct perf_recording *rec, const struct raw_record *raw, const char *problem);

ALWAYS_INLINE void deliver_record(struct perf_recording *rec, const struct raw_record *raw)
{
	const char *problem = NULL;
	struct record r;

	if (raw->time != NO_TIME && raw->time > rec->latest_time)
		rec->latest_time = raw->time;
	if (UNLIKELY(raw->type != RECORD_SAMPLE || (problem = perf_sample_decode(rec, raw, &r))))
		deliver_other(rec, raw, problem);
	else
		sink_put(&rec->samples, &r);
}

#endif
