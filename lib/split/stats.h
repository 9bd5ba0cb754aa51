/* perfsplit --stats: how many records of each kind the recording holds. All zeros is an empty count. */
#ifndef SPLIT_STATS_H
#define SPLIT_STATS_H

#include "base/output.h"
#include "records/perf_kinds.h"

struct stats {
	uint64_t counts[PERF_KIND_COUNT];
	bool is_file_mode, is_in_header;
};

/* Lines that are unpacked from the header or from a larger record are not records, and do not count. */
void stats_note(struct stats *stats, const struct record *record);
void stats_emit(const struct stats *stats, const struct sink *sink);
void stats_print(const struct stats *stats, struct output *out);

/* Whether lines of this kind describe the recording, rather than what happened during it. */
bool is_header_kind(enum perf_kind kind);

#endif
