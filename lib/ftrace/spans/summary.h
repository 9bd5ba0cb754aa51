/* --summary: the count, total and percentiles of spans, by type and name. */
#ifndef FTRACE_SPANS_SUMMARY_H
#define FTRACE_SPANS_SUMMARY_H

#include "base/output.h"
#include "group/statistics.h"
#include "group/tuple_set.h"
#include "line/record.h"

struct span_summary {
	const struct sink *records; /* for SPAN_SUMMARY; NULL for a table */
	struct output *out;
	struct diag *diag;
	struct tuple_set rows;
	struct statistics durations;
	struct buffer tuple;
	bool has_ticks;
};

/* Returns the sink of SPAN records. */
struct sink span_summary_start(struct span_summary *summary, const struct sink *records, struct output *out,
			       struct diag *diag);

#endif
