/* What report.c, which sums and compares, shares with report_write.c. */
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

void report_write(struct report_run *run);

#endif
