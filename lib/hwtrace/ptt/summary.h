/* Counts and bytes of TLP records, by requester and type. */
#ifndef HWTRACE_PTT_SUMMARY_H
#define HWTRACE_PTT_SUMMARY_H

#include "base/diag.h"
#include "hwtrace/ptt/kinds.h"
#include "line/table_printer.h"

#define REQUESTER_COUNT 65536

struct traffic {
	uint64_t count, bytes, requested;
};

struct ptt_summary {
	const struct sink *records; /* for TLP_SUMMARY; NULL for a table */
	struct table_printer table;
	struct diag *diag;
	uint64_t count, words; /* of all TLPs; the sum of their lengths bounds every other */
	struct traffic all[TLP_NAME_COUNT];
	struct traffic **by_requester; /* a row of types for each that was seen; the last is for TLPs without one */
};

/* Returns the sink of TLP records. */
struct sink ptt_summary_start(struct ptt_summary *summary, const struct sink *records, struct output *out,
			      struct diag *diag);

#endif
