#include "ftrace/spans/coverage.h"

#include "line/record.h"

/* A recording of some tasks shows its first breaks long before so many switches. */
#define TELLING_SWITCHES 10000
/* One odd switch may be a slip of the kernel's. */
#define TELLING_SLIPS 2
/* For how many spans after a gap the requests are watched. */
#define SHIFT_REACH 4096
#define SHIFT_TRACKS_MAX 65536
#define FACT_BITS 4
#define TASKS_PER_SLOT 8

enum task_fact {
	TASK_IS_FOLLOWED = 1,
	TASK_HAS_VANISHED = 2, /* one of its switches is missing, so it is not followed */
	TASK_HAS_STRAYED = 4,  /* it was woken towards a CPU that had not switched */
};

static bool has_fact(const struct coverage *c, int64_t tid, enum task_fact fact)
{
	return (uintptr_t)table_get(&c->tasks, (uint64_t)tid / TASKS_PER_SLOT) >>
		       (uint64_t)tid % TASKS_PER_SLOT * FACT_BITS &
	       fact;
}

static void add_fact(struct coverage *c, int64_t tid, enum task_fact fact)
{
	uint64_t slot = (uint64_t)tid / TASKS_PER_SLOT;
	uintptr_t facts = (uintptr_t)table_get(&c->tasks, slot) | (uintptr_t)fact
									  << (uint64_t)tid % TASKS_PER_SLOT * FACT_BITS;

	if (tid > 0)
		table_put(&c->tasks, slot, (void *)facts); /* NOLINT(performance-no-int-to-ptr) */
}

struct cpu_view *coverage_find_cpu(struct coverage *c, int64_t cpu)
{
	struct cpu_view *view = table_get(&c->cpus, (uint64_t)cpu);

	if (view)
		return view;
	view = *ARRAY_ADD(&c->views) = arena_alloc(&c->arena, sizeof *view);
	view->running = view->came_from = NO_ID;
	table_put(&c->cpus, (uint64_t)cpu, view);
	if ((uint64_t)cpu < COUNT_OF(c->first_cpus))
		c->first_cpus[cpu] = view;
	return view;
}

static void add_gap(struct coverage *c, struct extent gap)
{
	while (c->gaps.count > c->first_gap && c->gaps.items[c->gaps.count - 1].end >= gap.start)
		gap.start = u64_min(gap.start, c->gaps.items[--c->gaps.count].start);
	if (gap.start < gap.end)
		*ARRAY_ADD(&c->gaps) = gap;
	c->has_gaps = true;
	c->last_gap_end = gap.end;
}

bool coverage_doubts_requests(const struct coverage *c, uint64_t position)
{
	return c->tracks_since_gap.count && position - c->last_gap_end < SHIFT_REACH;
}

/* Equal requests end in order, so one from within a gap shifts the later ones, until a completion is left over. */
void coverage_note_completion(struct coverage *c, uint64_t track, bool is_left_over, uint64_t position)
{
	if (!c->has_gaps || position - c->last_gap_end >= SHIFT_REACH || c->tracks_since_gap.count == SHIFT_TRACKS_MAX)
		return;
	if (!is_left_over)
		table_put(&c->tracks_since_gap, track, c);
	else if (table_get(&c->tracks_since_gap, track))
		add_gap(c, (struct extent){ c->last_gap_end, position });
}

void coverage_note_gap(struct coverage *c, struct cpu_view *view, uint64_t position)
{
	add_gap(c, (struct extent){ view->heard_at, position });
	table_free(&c->tracks_since_gap);
	view->heard_at = position;
	view->running = view->came_from = NO_ID;
	view->wait_without_pid = 0;
}

void coverage_note_late_start(struct coverage *c, uint64_t time, const struct span_origin *origin)
{
	c->late_origin = origin;
	c->whole_since = time > c->whole_since ? time : c->whole_since;
	c->has_gaps = true;
}

void coverage_restart(struct coverage *c, uint64_t position)
{
	FOR_EACH (view, c->views.items, c->views.count) {
		(*view)->heard_at = position;
		(*view)->is_heard = false;
		coverage_note_gap(c, *view, position);
	}
	c->heard_count = 0;
}

static bool is_unfollowed(const struct coverage *c, int64_t tid)
{
	return !tid || (tid > 0 && has_fact(c, tid, TASK_HAS_VANISHED));
}

/* A recording of some tasks has a switch only if it follows one of the two. If neither is, tracing has paused. */
static void infer_tasks(struct coverage *c, int64_t prev, int64_t next)
{
	bool is_prev_unfollowed = is_unfollowed(c, prev), is_next_unfollowed = is_unfollowed(c, next);

	if (is_prev_unfollowed)
		add_fact(c, next, TASK_IS_FOLLOWED);
	if (is_next_unfollowed)
		add_fact(c, prev, TASK_IS_FOLLOWED);
	c->has_switch_ins |= !prev;
	c->stranger_count += is_prev_unfollowed && is_next_unfollowed;
}

static bool has_all_tasks(const struct coverage *c)
{
	return c->stranger_count >= TELLING_SLIPS;
}

enum switch_verdict coverage_note_switch(struct coverage *c, struct cpu_view *view, int64_t prev, int64_t next)
{
	enum switch_verdict verdict =
		prev >= 0 && view->running >= 0 && prev != view->running ? SWITCH_BREAKS : SWITCH_FOLLOWS;

	if (UNLIKELY(verdict == SWITCH_BREAKS) && !view->may_go_offline) {
		if (has_all_tasks(c) || (!c->break_count && c->switch_count >= TELLING_SWITCHES))
			verdict = SWITCH_ENDS_GAP;
		c->break_count++;
		add_fact(c, view->running, TASK_HAS_VANISHED);
		add_fact(c, view->came_from, TASK_IS_FOLLOWED);
		if (c->has_switch_ins)
			add_fact(c, prev, TASK_HAS_VANISHED);
	}
	if ((c->switch_count++ < TELLING_SWITCHES || c->break_count) && !has_all_tasks(c))
		infer_tasks(c, prev, next);
	c->awaited_count -= view->is_awaited;
	c->hiding_count -= view->hides_tasks;
	view->is_awaited = view->hides_tasks = false;
	view->has_switched = true;
	view->came_from = prev;
	view->running = next;
	view->wait_without_pid = 0;
	return verdict;
}

void coverage_note_waking(struct coverage *c, uint64_t tid, uint64_t target_cpu)
{
	struct cpu_view *view = coverage_cpu(c, (int64_t)target_cpu);

	if (view->has_switched)
		return;
	c->awaited_count += !view->is_awaited;
	view->is_awaited = true;
	add_fact(c, (int64_t)tid, TASK_HAS_STRAYED);
}

void coverage_note_unseen_run(struct coverage *c, uint64_t target_cpu)
{
	struct cpu_view *view = coverage_cpu(c, (int64_t)target_cpu);

	c->hiding_count += !view->has_switched && !view->hides_tasks;
	view->hides_tasks = !view->has_switched;
}

bool coverage_is_partial(const struct coverage *c)
{
	return c->break_count >= TELLING_SLIPS && !has_all_tasks(c);
}

bool coverage_doubts_tasks(const struct coverage *c)
{
	return (c->switch_count && c->switch_count < TELLING_SWITCHES) || coverage_is_partial(c) || c->hiding_count;
}

uint64_t coverage_settled(const struct coverage *c, uint64_t position, uint64_t cpu_count)
{
	bool has_all_cpus =
		cpu_count ? c->heard_count >= cpu_count : c->switch_count >= TELLING_SWITCHES && !c->awaited_count;
	uint64_t heard_at = has_all_cpus || c->is_gapless ? position : 0,
		 known = coverage_doubts_requests(c, position) ? c->last_gap_end : position;

	FOR_EACH (view, c->views.items, c->views.count) {
		if ((*view)->is_heard && !c->is_gapless)
			heard_at = u64_min(heard_at, (*view)->heard_at);
		known = u64_min(known, (*view)->wait_without_pid - 1);
	}
	return u64_min(heard_at > c->gapless_at ? heard_at : c->gapless_at, known);
}

bool coverage_has_gap_at(struct coverage *c, uint64_t position)
{
	while (c->first_gap < c->gaps.count && c->gaps.items[c->first_gap].end <= position)
		c->first_gap++;
	if (c->first_gap == c->gaps.count)
		c->first_gap = c->gaps.count = 0;
	return c->gaps.count && c->gaps.items[c->first_gap].start <= position;
}

bool coverage_follows_task(const struct coverage *c, int64_t tid)
{
	return !coverage_is_partial(c) || has_fact(c, tid, TASK_IS_FOLLOWED);
}

bool coverage_loses_task(const struct coverage *c, int64_t tid)
{
	return has_fact(c, tid, TASK_HAS_STRAYED);
}

void coverage_free(struct coverage *c)
{
	table_free(&c->cpus);
	table_free(&c->tasks);
	table_free(&c->tracks_since_gap);
	free(c->views.items);
	free(c->gaps.items);
	arena_free(&c->arena);
}
