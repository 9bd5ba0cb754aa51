/* Header features: FEATURE records, and the records that some features unpack to. */
#ifndef PERF_FEATURE_H
#define PERF_FEATURE_H

#include "perf/recording.h"

#define EMBEDDED_PATH_LIMIT (4 * KIB)

/* Sends the FEATURE record and whatever the feature unpacks to. `offset` is the body's. */
void feature_emit(struct perf_recording *rec, uint64_t number, struct cursor body, uint64_t offset);

/* Android's simpleperf and OpenHarmony's hiperf embed symbols, which become DSO and SYMBOL records. False on damage. */
bool simpleperf_emit_symbol(const struct record *dso, uint64_t addr, uint64_t len, struct str name,
			    const struct sink *sink);
bool simpleperf_emit_files(uint64_t feature, struct cursor body, const struct sink *sink);
bool hiperf_emit_symbols(struct perf_recording *rec, struct cursor body);

/* hiperf keeps its samples' stacks in a feature too. False on damage. */
bool hiperf_read_stacks(struct perf_recording *rec, struct cursor body);
/* Gives a sample that ends in the id of a stack its chain. Returns what is wrong, or NULL. */
const char *hiperf_find_chain(struct perf_recording *rec, struct record *r);

#endif
