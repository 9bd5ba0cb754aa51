/* What report.c, which sums, shares with report_compare.c and report_write.c. */
#ifndef PROFILE_REPORT_H
#define PROFILE_REPORT_H

#include "profile/rows.h"
#include "profile/view.h"

struct event_total {
	const struct sampled_event *event; /* NULL if it has no samples */
	uint64_t samples, weight;
	double squares;			/* the sum of those of the weights */
	bool has_sums;			/* as folded stacks are, whose samples cannot be counted */
	const struct event_total *base; /* that it is compared with, or NULL */
};

struct report_run {
	const struct view_options *options;
	struct rows rows;
	ARRAY(struct event_total) totals; /* by the event's number */
};

/* Gives each row of `now` the weights that it had in the base, and adds those that only the base has. */
void report_compare(struct report_run *now, struct report_run *base);
void report_write(struct report_run *run);

#endif
