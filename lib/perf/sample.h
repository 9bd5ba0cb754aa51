/* SAMPLE records. */
#ifndef PERF_SAMPLE_H
#define PERF_SAMPLE_H

#include "perf/recording.h"

/* Just the time, for ordering; NO_TIME if it has none. */
uint64_t sample_time(const struct recording *rec, struct cursor body);
/* Returns NULL, or what is wrong with it. */
const char *sample_decode(struct recording *rec, const struct raw_record *raw, struct record *r);
/* Counter values in the event's read format, into the READ_* fields counted from `first`. */
void counters_decode(struct recording *rec, const struct attr *attr, struct cursor *c, struct record *r,
		     unsigned first);

#endif
