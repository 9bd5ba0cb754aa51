/* Counts, miss rates and latency percentiles of SPE records, by operation and data source. */
#ifndef HWTRACE_SPE_SUMMARY_H
#define HWTRACE_SPE_SUMMARY_H

#include "base/output.h"
#include "records/spe_kinds.h"

/* Codes without a name that get rows of their own. The rest share one. */
#define SUMMARY_CODES_MAX 64

/* The rows of an operation: its total, each name, each code, the other codes, and records with no source. */
enum {
	ROW_ALL = SOURCE_UNNAMED,
	ROW_FIRST_CODE = SOURCE_COUNT,
	ROW_OTHER_CODES = ROW_FIRST_CODE + SUMMARY_CODES_MAX,
	ROW_NO_SOURCE,
	ROW_COUNT
};

/* All zeros is an empty summary. */
struct spe_summary {
	struct tally *tallies[OP_COUNT + 1][ROW_COUNT]; /* the last operation is the unknown one */
	struct tally *total;
	uint64_t codes[SUMMARY_CODES_MAX];
	size_t code_count;
};

void spe_summary_add(struct spe_summary *summary, const struct record *record, uint64_t events);
/* Gives each row as an SPE_SUMMARY record, the grand total first. */
void spe_summary_rows(const struct spe_summary *summary, const struct sink *sink);
void spe_summary_print(const struct spe_summary *summary, struct output *out);
void spe_summary_free(struct spe_summary *summary);

#endif
