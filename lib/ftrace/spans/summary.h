/* The count, total and percentiles of spans by type and name. They are exact, so many durations wait in a file. */
#ifndef FTRACE_SPANS_SUMMARY_H
#define FTRACE_SPANS_SUMMARY_H

#include "base/intern.h"
#include "base/sort.h"
#include "base/time_queue.h"
#include "line/record.h"

#define SUMMARY_ROWS_LIMIT 4000000

/* Begin with all zeros and `sorted.diag`. */
struct span_summary {
	struct intern by_name; /* after a byte for the type */
	ARRAY(struct span_row *) rows;
	ARRAY(struct keyed) unsorted; /* durations, and the numbers of their rows */
	struct time_queue sorted;
	struct buffer name;
};

/* For a struct sink, whose context is the summary. */
void span_summary_take(void *context, const struct record *span);
/* Hands over SPAN_SUMMARY records, or prints them as a table if `sink` is NULL; then frees. */
void span_summary_finish(struct span_summary *summary, const struct sink *sink, struct output *out);

#endif
