/* Records that stand for one line each, other than samples. */
#ifndef PERF_SIDEBAND_H
#define PERF_SIDEBAND_H

#include "perf/recording.h"

/* Just the time, for ordering; NO_TIME if it has none. */
uint64_t sideband_time(const struct perf_recording *rec, const struct raw_record *raw);
/* Returns NULL, or what is wrong with it. A type that we do not know becomes UNKNOWN. */
const char *sideband_decode(struct perf_recording *rec, const struct raw_record *raw, struct record *r);
void sideband_decode_unknown(const struct raw_record *raw, struct record *r);

#endif
