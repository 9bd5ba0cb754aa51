/* Header features: FEATURE records, and the records that some features unpack to. */
#ifndef PERF_FEATURE_H
#define PERF_FEATURE_H

#include "perf/recording.h"

#define FEATURE_FIELD_COUNT 44

extern const struct field feature_fields[FEATURE_FIELD_COUNT];

/* Fills in the FEATURE record. False if the body does not have the feature's layout; it is then given as hex. */
bool feature_decode(struct recording *rec, uint64_t number, struct cursor body, struct record *r);
/* Sends the FEATURE record and whatever the feature unpacks to. `offset` is the body's. */
void feature_emit(struct recording *rec, uint64_t number, struct cursor body, uint64_t offset);

#endif
