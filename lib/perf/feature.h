/* Header features: FEATURE records, and the records that some features unpack to. */
#ifndef PERF_FEATURE_H
#define PERF_FEATURE_H

#include "perf/recording.h"

/* Sends the FEATURE record and whatever the feature unpacks to. `offset` is the body's. */
void feature_emit(struct perf_recording *rec, uint64_t number, struct cursor body, uint64_t offset);

#endif
