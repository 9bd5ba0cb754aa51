/*
 * What a recording is known to have missed: stretches of a CPU, whole CPUs, or all but some tasks. That often shows
 * only later, so spans are judged after they have waited. A position is the count of all spans that have ended so far.
 */
#ifndef FTRACE_SPANS_COVERAGE_H
#define FTRACE_SPANS_COVERAGE_H

#include "base/arena.h"
#include "base/interval_index.h"
#include "base/mem.h"
#include "base/table.h"

struct cpu_view {
	uint64_t heard_at; /* the position after its last event */
	bool is_heard;
	int64_t first_task; /* and time, of its first event */
	uint64_t first_time;

	/* From its switches. */
	int64_t running, came_from; /* NO_ID if unknown */
	uint64_t switch_time;
	bool has_switched;
	bool may_go_offline; /* which it does without a switch */
	bool is_awaited;     /* it has not switched, though a task was woken towards it */
	bool hides_tasks;    /* and that task has run since */

	uint64_t wait_without_pid; /* one past the position of the running task's wait, until an event tells; or 0 */
};

/* A switch breaks if it is from another task than the CPU ran. In a recording of all tasks, that ends a gap. */
enum switch_verdict { SWITCH_FOLLOWS, SWITCH_BREAKS, SWITCH_ENDS_GAP };

/* All zeros knows of nothing. */
struct coverage {
	struct table cpus;
	struct cpu_view *first_cpus[64]; /* some of the same, found sooner */
	ARRAY(struct cpu_view *) views;
	struct arena arena;
	size_t heard_count, awaited_count, hiding_count;
	uint64_t gapless_at; /* the position after the last event that the reader vouched for */
	bool is_gapless;     /* that was the last event of all */

	ARRAY(struct extent) gaps; /* of positions, in order */
	size_t first_gap;
	bool has_gaps;
	uint64_t last_gap_end;
	struct table tracks_since_gap; /* on which a request has ended */
	uint64_t whole_since;	       /* the time before which some CPU lacks its events, though no loss is marked */
	const struct span_origin *late_origin;

	uint64_t switch_count, break_count; /* a break is a switch from another task than was last switched to */
	uint64_t stranger_count;	    /* switches between two tasks that are not followed */
	bool has_switch_ins;		    /* which perf does not record for a task that it follows */
	struct table tasks;		    /* their enum task_fact, several to a slot */
};

struct cpu_view *coverage_find_cpu(struct coverage *coverage, int64_t cpu);

static inline struct cpu_view *coverage_cpu(struct coverage *coverage, int64_t cpu)
{
	struct cpu_view *view = (uint64_t)cpu < COUNT_OF(coverage->first_cpus) ? coverage->first_cpus[cpu] : NULL;

	return UNLIKELY(!view) ? coverage_find_cpu(coverage, cpu) : view;
}

/* The CPU's events are missing from its last one until now. */
void coverage_note_gap(struct coverage *coverage, struct cpu_view *view, uint64_t position);
void coverage_note_late_start(struct coverage *coverage, uint64_t time, const struct span_origin *origin);
/* Another dump begins. */
void coverage_restart(struct coverage *coverage, uint64_t position);
/* `prev` is NO_ID if the switch does not tell. */
enum switch_verdict coverage_note_switch(struct coverage *coverage, struct cpu_view *view, int64_t prev, int64_t next);
void coverage_note_waking(struct coverage *coverage, uint64_t tid, uint64_t target_cpu);
/* A task that was woken towards that CPU has run unseen. */
void coverage_note_unseen_run(struct coverage *coverage, uint64_t target_cpu);
/* Call it before the request's span ends, if it has one. */
void coverage_note_completion(struct coverage *coverage, uint64_t track, bool is_left_over, uint64_t position);

/* Whether a request that has ended may yet prove to be of the last gap. */
bool coverage_doubts_requests(const struct coverage *coverage, uint64_t position);
/* Whether the switches so far leave open which tasks the recording follows. */
bool coverage_doubts_tasks(const struct coverage *coverage);
/* The position up to which no later gap can reach back. `cpu_count` is 0 if the recording does not tell it. */
uint64_t coverage_settled(const struct coverage *coverage, uint64_t position, uint64_t cpu_count);
/* Ask in the order of the positions. */
bool coverage_has_gap_at(struct coverage *coverage, uint64_t position);
/* Whether it has only the events of some tasks. */
bool coverage_is_partial(const struct coverage *coverage);
/* Whether it has every switch of the task; and whether it may lack some on CPUs that were not recorded. */
bool coverage_follows_task(const struct coverage *coverage, int64_t tid);
bool coverage_loses_task(const struct coverage *coverage, int64_t tid);
void coverage_free(struct coverage *coverage);

#endif
