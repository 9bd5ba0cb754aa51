/* A span that has ended waits until no loss can reach back to it, and is then checked, filtered and written. */
#ifndef FTRACE_SPANS_ENDED_H
#define FTRACE_SPANS_ENDED_H

#include "base/sort/time_queue.h"
#include "ftrace/output/filter.h"
#include "ftrace/spans/domains.h"
#include "ftrace/spans/event_values.h"

/* The types that are made of switches. */
#define SCHED_SPANS (BIT(SPAN_WAIT) | BIT(SPAN_SLEEP) | BIT(SPAN_RUN))

enum span_part { PART_NAME, PART_PATH, PART_STACK, PART_BEGIN_VALUES, PART_END_VALUES, SPAN_PART_COUNT };

enum span_flag {
	SPAN_IS_SELECTED = 1, /* by --event */
	SPAN_HAS_COMM = 2,
	SPAN_HAS_CHAIN = 4, /* its stack is one of addresses */
	SPAN_LACKS_BEGIN = 8,
	SPAN_LACKS_END = 16,
	SPAN_IS_LOCAL = 32,	   /* only its own CPU's events tell of it */
	SPAN_NEEDS_ALL_TASKS = 64, /* it rests on the absence of another task's event */
	SPAN_IS_DOUBTFUL = 128,	   /* it may be no span at all, and then is not counted as one that is left out */
	SPAN_LACKS_SELF = 256,
	SPAN_IS_BOUND = 512,	    /* its task cannot have run on another CPU */
	SPAN_AWAITS_PID = 1024,	    /* the next event of its task will tell */
	SPAN_IS_OF_TASK = 2048,	    /* a pair that rests on the switches of the task in its id */
	SPAN_MAY_HAVE_MOVED = 4096, /* to another CPU and back, with no event here to show it */
	SPAN_IS_QUEUED = 8192,	    /* behind the others of its track, which do not enclose it */
};

struct span {
	struct span_domain *domain;
	const struct span_origin *origin;
	uint64_t start, cut_start, duration; /* cut_start and duration are set at its end, within --time */
	uint64_t children;		     /* the time in the spans that it encloses */
	uint64_t id;			     /* its type's, for telling its end, like `count` */
	int64_t cpu, pid, tid, chain_pid;
	uint32_t place;			     /* in its track, from 0 */
	uint32_t part_lens[SPAN_PART_COUNT]; /* while it is open, only of those in `bytes` */
	uint16_t flags, error;
	uint8_t type;
	struct word comm;

	/* Only while it is open. */
	struct span *outer, *inner; /* in its track */
	struct span *older, *newer; /* in its domain */
	uint64_t key;
	uint32_t count, size;
	char bytes[]; /* its name and a NUL, its stack, and the values of its first event */
};

/* The task on whose switches the span rests, or NO_ID. */
static inline int64_t span_subject(const struct span *span)
{
	return SCHED_SPANS >> span->type & 1 ? span->tid : span->flags & SPAN_IS_OF_TASK ? (int64_t)span->id : NO_ID;
}

struct ended_spans {
	struct span_domains *domains;
	struct event_filter *filter;
	struct event_values *values;
	const struct sink *sink;
	bool shows_stacks, shows_values; /* or else only the filters see them */
	struct time_queue queue;	 /* by position */
	uint64_t position, released;	 /* how many have ended, and how many of those have left the queue */
	struct table late_pids;		 /* by position */
	uint64_t true_count;
};

/* Without `waits` it is written at once, unless others wait before it. */
void ended_add(struct ended_spans *ended, struct span *span, const struct str parts[SPAN_PART_COUNT], bool waits);
/* For the span at that position, which still waits. */
void ended_set_pid(struct ended_spans *ended, uint64_t position, int64_t pid);
/* Those before that position. */
void ended_release(struct ended_spans *ended, uint64_t position);
/* A SPAN line of the input. */
void ended_pass(struct ended_spans *ended, const struct record *span);
/* Cuts a span to the range of --time. False if it lies outside, and is left as it is. */
bool ended_cut(const struct ended_spans *ended, uint64_t *start, uint64_t *duration);
/* All have been released. */
void ended_free(struct ended_spans *ended);

#endif
