/* The symbol tables that Android's simpleperf embeds, as DSO and SYMBOL records. */
#ifndef PERF_SIMPLEPERF_H
#define PERF_SIMPLEPERF_H

#include "base/cursor.h"
#include "records/perf_kinds.h"

/* For FEAT_SIMPLEPERF_FILE and FEAT_SIMPLEPERF_FILE2. False on damage. */
bool simpleperf_emit_files(uint64_t feature, struct cursor body, const struct sink *sink);

#endif
