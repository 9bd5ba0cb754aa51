/*
 * Waits, sleeps and runs. A task with no wait and no sleep is running, or has not been seen yet. A waking does not tell
 * which, so the wait that it begins is doubtful: it was none if the task is switched out before it is switched in.
 */
#include "base/parse.h"
#include "ftrace/spans/types/types.h"

/* The id of a wait has the events of its wake-up. That of a sleep has the first if it came before the switch. */
enum { SAW_WAKING = 1, SAW_WAKEUP = 2, IS_FIRST_SIGHT = 4, IS_RACED = 8 };

/* From leaving its run queue to its switch, a task takes less. An earlier waking may have found it still running. */
#define RACE_NS 50000

/* The thread that moves tasks, and takes CPUs down. Its name ends in the number of its CPU, which it never leaves. */
#define STOPPER "migration/"
/* A wait's count is the CPU that its task was woken towards. */
#define NO_TARGET UINT32_MAX
/* A task that could run when the trace began gets its turn within about so many switches on each CPU. */
#define FIRST_TURN_SWITCHES 16
/* So many of sched_wakeup in a row show that sched_waking has been switched off. */
#define LONE_WAKEUPS 16

/* Without its format, a state is a number. These are the letters of Linux 4.14 and later. */
static struct str state_letters(struct str state)
{
	static const char *const letters[] = { [0] = "R",  [1] = "S",  [2] = "D",  [4] = "T",	[8] = "t",
					       [16] = "X", [32] = "Z", [64] = "P", [128] = "I", [256] = "R+" };
	uint64_t number;

	if (!state.len || !is_digit(*state.data) || !parse_unsigned(state, &number))
		return state;
	return number < COUNT_OF(letters) && letters[number] ? str_of(letters[number]) : state;
}

static void forget_task(struct tracks *tracks, uint64_t tid)
{
	static const enum span_type types[] = { SPAN_WAIT, SPAN_SLEEP, SPAN_SYSCALL, SPAN_CALL, SPAN_SLICE };

	FOR_EACH (type, types, COUNT_OF(types)) {
		track_leave_out(tracks, *type, tid);
		tracks_meet_key(tracks, *type, tid);
	}
	track_leave_out(tracks, SPAN_SYSCALL, RAW_SYSCALL_KEY(tid));
}

/* The task has run, though its wait was not seen to end. */
static void drop_stale_wait(struct tracks *tracks, struct span *wait)
{
	if (wait && !(wait->flags & SPAN_IS_DOUBTFUL) && wait->count != NO_TARGET)
		coverage_note_unseen_run(&tracks->domain->coverage, wait->count);
	span_leave_out(tracks, wait);
}

static void name_task(struct span_step *step, struct span *span, struct str comm)
{
	uint64_t cpu;

	span_set_comm(span, comm);
	if (UNLIKELY(str_starts(comm, STOPPER)) && parse_unsigned(str_from(comm, strlen(STOPPER)), &cpu) &&
	    cpu == (uint64_t)step->event->cpu)
		span->flags |= SPAN_IS_BOUND;
}

static void switch_out(struct span_step *step, uint64_t tid, struct str comm)
{
	struct tracks *tracks = step->tracks;
	struct span *span = span_find(tracks, SPAN_WAIT, tid);
	uint64_t woken = 0;
	struct str state;

	if (span && span->flags & SPAN_IS_DOUBTFUL && (span->id & (SAW_WAKING | SAW_WAKEUP)) == SAW_WAKING)
		woken = SAW_WAKING | (step->event->time - span->start <= RACE_NS ? IS_RACED : 0);
	drop_stale_wait(tracks, span);
	span_leave_out(tracks, span_find(tracks, SPAN_SLEEP, tid));
	if (UNLIKELY(tracks->keeps_open))
		tracks_meet_key(tracks, SPAN_WAIT, tid);
	if (!(tracks->types & (BIT(SPAN_WAIT) | BIT(SPAN_SLEEP))) || !(state = state_letters(step_shown(step))).len)
		return;
	if (state.len == 1 && (*state.data == 'X' || *state.data == 'Z' || *state.data == 'x')) {
		forget_task(tracks, tid);
		return;
	}
	span = span_begin(tracks, *state.data == 'R' ? SPAN_WAIT : SPAN_SLEEP, tid, *state.data == 'R' ? comm : state,
			  woken);
	span->pid = span->tid == (int64_t)tid ? span->pid : NO_ID;
	span->tid = (int64_t)tid;
	span->count = NO_TARGET;
	span->flags |= *state.data == 'R' ? SPAN_MAY_HAVE_MOVED : 0;
	name_task(step, span, comm);
}

/* Under --open, for a task whose first sight shows that it has been asleep or waiting. */
static struct span *begin_before_trace(struct tracks *tracks, enum span_type type, uint64_t tid, struct str comm)
{
	struct span *span = span_begin_before_trace(tracks, type, tid, str_of(UNKNOWN_NAME));

	if (span) {
		span->pid = NO_ID;
		span->tid = (int64_t)tid;
		span->count = NO_TARGET;
		span->flags |= SPAN_NEEDS_ALL_TASKS | (type == SPAN_WAIT ? SPAN_AWAITS_PID : 0);
		span_set_comm(span, comm);
	}
	return span;
}

/* Where births are not recorded, a new task looks the same. */
static bool may_have_waited_from_start(const struct span_domain *domain)
{
	return domain->has_wakings &&
	       (domain->has_births ||
		domain->coverage.switch_count <= FIRST_TURN_SWITCHES * domain->coverage.heard_count);
}

static void switch_in(struct span_step *step, uint64_t tid, struct str comm)
{
	struct tracks *tracks = step->tracks;
	struct span *wait = span_find(tracks, SPAN_WAIT, tid),
		    *sleep = wait ? NULL : span_find(tracks, SPAN_SLEEP, tid);

	/* The waker, on another CPU, was quicker than the switch. */
	if (sleep && sleep->id & SAW_WAKING)
		span_move(tracks, sleep, SPAN_WAIT, tid);
	if (sleep && sleep->id & IS_RACED)
		(wait = sleep)->flags |= SPAN_NEEDS_ALL_TASKS;
	else
		span_leave_out(tracks, sleep);
	if (UNLIKELY(tracks->keeps_open)) {
		if (wait && wait->id & IS_FIRST_SIGHT)
			span_end_after(tracks, begin_before_trace(tracks, SPAN_SLEEP, tid, comm),
				       wait->start - tracks->domain->first_time);
		if (!wait && may_have_waited_from_start(tracks->domain))
			wait = begin_before_trace(tracks, SPAN_WAIT, tid, comm);
		tracks_meet_key(tracks, SPAN_WAIT, tid);
	}
	if (!wait)
		return;
	name_task(step, wait, comm);
	span_end_as(tracks, wait, comm.data ? comm : str_of(""));
}

static void set_runner(struct span *run, int64_t pid, uint64_t tid, struct str comm)
{
	run->pid = pid;
	run->tid = (int64_t)tid;
	run->flags |= SPAN_IS_LOCAL;
	span_set_comm(run, !tid ? str_of("<idle>") : comm.data ? comm : span_name(run));
}

/* A task has its last name, which an exec may have changed. */
static void end_run(struct tracks *tracks, uint64_t tid, struct str comm)
{
	const struct ftrace_event *event = tracks->event;
	struct span *run = span_find(tracks, SPAN_RUN, (uint64_t)event->cpu);

	if ((int64_t)tid == NO_ID) {
		span_leave_out(tracks, run);
	} else if (run || (run = span_begin_before_trace(tracks, SPAN_RUN, (uint64_t)event->cpu, comm))) {
		set_runner(run, event->tid == (int64_t)tid ? event->tgid : NO_ID, tid, comm);
		span_end_as(tracks, run, comm);
	}
}

/* Tasks have run on this CPU before its first switch, so its first events are missing, though no loss is marked. */
static bool starts_late(const struct tracks *tracks, uint64_t prev)
{
	const struct span *wait;

	if (tracks->cpu->has_switched || tracks->domain->coverage.break_count)
		return false;
	wait = span_find(tracks, SPAN_WAIT, prev);
	return tracks->cpu->hides_tasks || span_find(tracks, SPAN_SLEEP, prev) ||
	       (wait && !(wait->flags & SPAN_IS_DOUBTFUL));
}

void take_switch(struct span_step *step)
{
	struct tracks *tracks = step->tracks;
	struct coverage *coverage = &tracks->domain->coverage;
	struct cpu_view *cpu = tracks->cpu;
	struct str prev_comm = step_text(step, FIELD_PREV_COMM), next_comm = step_text(step, FIELD_NEXT_COMM);
	enum switch_verdict verdict;
	uint64_t prev, next;

	if (!step_number(step, FIELD_PREV_PID, &prev))
		prev = (uint64_t)NO_ID;
	if (!step_number(step, FIELD_NEXT_PID, &next))
		next = (uint64_t)NO_ID;
	if (UNLIKELY(cpu->switch_time == step->event->time) && cpu->running == (int64_t)next && cpu->has_switched) {
		step->is_repeated = true;
		return;
	}
	if (UNLIKELY(starts_late(tracks, prev)))
		coverage_note_late_start(coverage,
					 cpu->first_task == (int64_t)prev ? cpu->first_time : step->event->time,
					 tracks->origin);
	verdict = coverage_note_switch(coverage, cpu, (int64_t)prev, (int64_t)next);
	if (UNLIKELY(verdict == SWITCH_BREAKS))
		span_leave_out(tracks, span_find(tracks, SPAN_RUN, (uint64_t)step->event->cpu));
	if (UNLIKELY(verdict == SWITCH_ENDS_GAP)) {
		coverage_note_gap(coverage, cpu, tracks->ended->position);
		cpu->running = (int64_t)next;
		tracks_leave_out(tracks, step->event->cpu);
	}
	cpu->may_go_offline = str_starts(next_comm, STOPPER);
	if ((int64_t)prev > 0)
		switch_out(step, prev, prev_comm);
	if ((int64_t)next > 0)
		switch_in(step, next, next_comm);
	cpu->switch_time = step->event->time;
	if (!(tracks->types & BIT(SPAN_RUN)))
		return;
	end_run(tracks, prev, prev_comm);
	if ((int64_t)next != NO_ID)
		set_runner(span_begin(tracks, SPAN_RUN, (uint64_t)step->event->cpu, next_comm, 0), NO_ID, next,
			   next_comm);
}

/* A waking cannot follow another, nor its own wakeup, unless the task has run in between. */
static bool is_of_same_wake_up(const struct span_domain *domain, const struct span *wait, unsigned seen, uint64_t time)
{
	if (seen == SAW_WAKEUP)
		return domain->waking_credit || !(wait->id & SAW_WAKEUP) || wait->start == time;
	return !(wait->id & (SAW_WAKING | SAW_WAKEUP)) || (wait->start == time && !(wait->flags & SPAN_IS_DOUBTFUL));
}

static void wake(struct span_step *step, unsigned seen, bool is_new)
{
	struct tracks *tracks = step->tracks;
	struct span_domain *domain = tracks->domain;
	struct span *wait, *sleep;
	uint64_t tid, target;
	int64_t pid;
	uint16_t flags;

	if (!step_number(step, FIELD_PID, &tid) || !tid)
		return;
	/* The waker is running, though a recording of some tasks may lack its switch. */
	if (UNLIKELY(domain->coverage.break_count || step->event->tid == (int64_t)tid))
		span_leave_out(tracks, span_find(tracks, SPAN_SLEEP, task_key(step->event)));
	wait = span_find(tracks, SPAN_WAIT, tid);
	sleep = span_find(tracks, SPAN_SLEEP, tid);
	pid = sleep ? sleep->pid : NO_ID;
	flags = sleep ? 0 : is_new ? SPAN_AWAITS_PID : SPAN_AWAITS_PID | SPAN_IS_DOUBTFUL;
	domain->has_wakings = true;
	if (!step_number(step, FIELD_TARGET_CPU, &target) || target >= QUEUE_CPU_LIMIT)
		target = NO_TARGET;
	else
		coverage_note_waking(&domain->coverage, tid, target);
	if (wait && is_of_same_wake_up(domain, wait, seen, step->event->time)) {
		wait->id |= seen;
		wait->count = (uint32_t)target;
		return;
	}
	drop_stale_wait(tracks, wait);
	/* The wait began at a sched_waking that is missing. */
	if (seen == SAW_WAKEUP && domain->waking_credit && !is_new && !(sleep && sleep->id & SAW_WAKING)) {
		domain->waking_credit--;
		span_leave_out(tracks, sleep);
		tracks_meet_key(tracks, SPAN_WAIT, tid);
		return;
	}
	span_end(tracks, sleep);
	if (UNLIKELY(tracks->keeps_open) && tracks_meet_key(tracks, SPAN_WAIT, tid))
		seen |= IS_FIRST_SIGHT;
	wait = span_begin(tracks, SPAN_WAIT, tid, tracks->keeps_open ? step_text(step, FIELD_COMM) : str_of(""), seen);
	wait->pid = pid;
	wait->tid = (int64_t)tid;
	wait->count = (uint32_t)target;
	wait->flags |= flags;
	if (UNLIKELY(tracks->keeps_open))
		span_set_comm(wait, span_name(wait));
}

void take_waking(struct span_step *step)
{
	step->tracks->domain->waking_credit = LONE_WAKEUPS;
	wake(step, SAW_WAKING, false);
}

void take_wakeup(struct span_step *step)
{
	wake(step, SAW_WAKEUP, false);
}

void take_first_wakeup(struct span_step *step)
{
	take_birth(step);
	wake(step, SAW_WAKEUP, true);
}

void take_task_change(struct span_step *step)
{
	uint64_t tid;

	if (step_number(step, FIELD_CHILD_PID, &tid) || step_number(step, FIELD_PID, &tid))
		forget_task(step->tracks, tid);
}

void take_birth(struct span_step *step)
{
	step->tracks->domain->has_births = true;
	take_task_change(step);
}
