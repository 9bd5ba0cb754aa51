/*
 * Which events may be paired with which: those of one machine, buffer and clock. Several files are one recording unless
 * two have the same event on the same CPU. That may show at any time, so until then they are paired in both ways.
 */
#ifndef FTRACE_SPANS_DOMAINS_H
#define FTRACE_SPANS_DOMAINS_H

#include "base/buffer.h"
#include "base/diag.h"
#include "ftrace/event.h"
#include "ftrace/spans/coverage.h"
#include "records/event_kinds.h"

#define SPAN_ORIGINS_MAX 4096

struct span_domain {
	enum { DOMAIN_IS_SURE, DOMAIN_OF_ONE_FILE, DOMAIN_OF_ALL_FILES } guess;
	struct str instance; /* of all files: the buffer's name alone */
	struct coverage coverage;
	uint64_t first_time, last_time; /* NO_TIME until it has an event with a time */
	bool has_wakings, has_births, has_pids;
	unsigned waking_credit; /* not 0 while sched_waking is taken to be recorded */

	/* For spans/tracks.h. */
	struct table open[SPAN_TYPE_COUNT]; /* the innermost span of each key */
	struct span *oldest, *newest;
	size_t open_bytes;
	struct table seen; /* for --open: a mark for each key that has had a span */

	/* The spans that are not written. */
	uint64_t left_out[SPAN_TYPE_COUNT], passing_count, past_limit_count;
};

/* Where an event is from. */
struct span_origin {
	struct str instance, clock;
	uint64_t machine;
	const struct interned *file;	  /* NULL unless it is one of several */
	struct span_domain *own, *shared; /* the second is NULL likewise */
	bool has_coarse_clock;		  /* so events of different CPUs are in no order */
};

/* All zeros has none. */
struct span_domains {
	ARRAY(struct span_domain *) all;
	struct intern origins, shared, files;
	const struct span_origin *last;
	struct table claims; /* the file that has an event on a CPU */
	enum { FILES_MAY_BE_ONE, FILES_ARE_ONE, FILES_ARE_APART } verdict;
	struct intern late_starters; /* the instances that have lost events on CPUs which they do not name */
	struct buffer key;
};

/* NULL past the limit, which is reported. */
const struct span_origin *domains_find_origin(struct span_domains *domains, const struct ftrace_event *event,
					      struct diag *diag);
/* `name` stands for the event's, in any file. */
void domains_note_claim(struct span_domains *domains, const struct span_origin *origin, uint64_t name, int64_t cpu);
/* Whether a loss in this instance is one of the domain's. Its data is NULL for a loss in any. */
bool domains_share_loss(const struct span_domains *domains, const struct span_domain *domain, struct str instance);
bool domains_start_late(const struct span_domains *domains, const struct span_origin *origin);
void domains_free(struct span_domains *domains);

static inline const struct span_origin *domains_origin(struct span_domains *domains, const struct ftrace_event *event,
						       struct diag *diag)
{
	const struct span_origin *last = domains->last;

	return last && last->machine == event->machine && str_equal(last->instance, event->instance) &&
			       str_equal(last->clock, event->clock)
		       ? last
		       : domains_find_origin(domains, event, diag);
}

/* Whether its guess has turned out wrong. */
static inline bool domain_is_void(const struct span_domains *domains, const struct span_domain *domain)
{
	return domain->guess &&
	       domains->verdict == (domain->guess == DOMAIN_OF_ONE_FILE ? FILES_ARE_ONE : FILES_ARE_APART);
}

#endif
