/* perfsplit --stats: how many records of each kind the recording holds. */
#ifndef SPLIT_STATS_H
#define SPLIT_STATS_H

#include "base/output.h"
#include "records/perf_kinds.h"

struct stats {
	const struct sink *records; /* for STATS; NULL for a table */
	struct output *out;
	uint64_t counts[PERF_KIND_COUNT];
	bool is_file_mode, is_in_header;
};

/* Returns the sink. Lines that are unpacked from the header or from a larger record do not count. */
struct sink stats_start(struct stats *stats, const struct sink *records, struct output *out);

/* Whether lines of this kind describe the recording, rather than what happened during it. */
bool is_header_kind(enum perf_kind kind);

#endif
