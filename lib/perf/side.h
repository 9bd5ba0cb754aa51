/* Records that stand for one line each, other than samples. */
#ifndef PERF_SIDE_H
#define PERF_SIDE_H

#include "perf/recording.h"

/* Just the time, for ordering; NO_TIME if it has none. */
uint64_t side_time(const struct recording *rec, const struct raw_record *raw);
/* Returns NULL, or what is wrong with it. A type that we do not know becomes UNKNOWN. */
const char *side_decode(struct recording *rec, const struct raw_record *raw, struct record *r);
void side_decode_unknown(const struct raw_record *raw, struct record *r);

#endif
