/* Counts, miss rates and latency percentiles of SPE records, by operation and data source. */
#ifndef HWTRACE_SPE_SUMMARY_H
#define HWTRACE_SPE_SUMMARY_H

#include "group/statistics.h"
#include "line/table_printer.h"
#include "records/spe_kinds.h"

/* Codes without a name that get rows of their own. The rest share one. */
#define SUMMARY_CODES_MAX 64
#define EVENT_LIST_CACHE_BITS 10

/* The rows of an operation: its total, each name, each code, the other codes, and records with no source. */
enum {
	ROW_ALL = SOURCE_UNNAMED,
	ROW_FIRST_CODE = SOURCE_COUNT,
	ROW_OTHER_CODES = ROW_FIRST_CODE + SUMMARY_CODES_MAX,
	ROW_NO_SOURCE,
	ROW_COUNT
};

enum { RATE_L1D, RATE_LLC, RATE_TLB, RATE_BRANCH, RATE_COUNT };

struct spe_counts {
	uint64_t count, accesses[RATE_COUNT], misses[RATE_COUNT];
};

/* The rows of each operation, those of the unknown one, and the grand total. */
#define TOTAL_ROW ((size_t)(OP_COUNT + 1) * ROW_COUNT)

struct spe_summary {
	const struct sink *records; /* for SPE_SUMMARY; NULL for a table */
	struct table_printer table;
	struct spe_counts rows[TOTAL_ROW + 1];
	struct statistics latencies;
	struct source_code {
		uint64_t code;
		size_t row;
	} codes[SUMMARY_CODES_MAX]; /* in rising order */
	size_t code_count;
	struct event_list_bits {
		struct buffer text;
		uint64_t bits;
	} lists[1 << EVENT_LIST_CACHE_BITS];
};

/* Returns the sink of SPE records. */
struct sink spe_summary_start(struct spe_summary *summary, const struct sink *records, struct output *out,
			      struct diag *diag);

#endif
