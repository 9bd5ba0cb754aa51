/* Counts and bytes of TLP records, by requester and type. */
#ifndef HWTRACE_PTT_SUMMARY_H
#define HWTRACE_PTT_SUMMARY_H

#include "base/output.h"
#include "hwtrace/ptt/kinds.h"

#define REQUESTER_COUNT 65536

struct traffic {
	uint64_t count, bytes, requested;
};

/* All zeros is an empty summary. */
struct ptt_summary {
	uint64_t words; /* all lengths, which bounds every sum */
	struct traffic all[TLP_NAME_COUNT];
	struct traffic **by_requester; /* a row of types for each that was seen; the last is for TLPs without one */
};

/* False, and nothing is added, if a sum would overflow. */
bool ptt_summary_add(struct ptt_summary *summary, const struct record *record);
/* Gives each row as a TLP_SUMMARY record, the totals first. */
void ptt_summary_rows(const struct ptt_summary *summary, const struct sink *sink);
void ptt_summary_print(const struct ptt_summary *summary, struct output *out);
void ptt_summary_free(struct ptt_summary *summary);

#endif
