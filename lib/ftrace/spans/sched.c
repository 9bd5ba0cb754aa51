/*
 * Waits and sleeps. A task with neither is running, or has not been seen yet. A waking does not tell which, so the wait
 * that it begins is doubtful: it was none if the task is switched out before it is switched in.
 */
#include "base/parse.h"
#include "ftrace/spans/step.h"

/* Without its format, a state is a number. These are the ones that no kernel has changed. */
static struct str state_letters(struct str state)
{
	static const char *const letters[] = {
		[0] = "R", [1] = "S", [2] = "D", [4] = "T", [8] = "t", [16] = "X", [32] = "Z", [256] = "R+"
	};
	uint64_t number;

	if (!state.len || !is_digit(*state.data) || !parse_unsigned(state, &number))
		return state;
	return number < COUNT_OF(letters) && letters[number] ? str_of(letters[number]) : state;
}

static void forget_task(struct tracks *tracks, uint64_t tid)
{
	static const enum span_type types[] = { SPAN_WAIT, SPAN_SLEEP, SPAN_SYSCALL, SPAN_CALL, SPAN_SLICE };

	for (size_t i = 0; i < COUNT_OF(types); i++)
		spans_leave_out(tracks, track_find(tracks, types[i], tid), 0);
	spans_leave_out(tracks, track_find(tracks, SPAN_SYSCALL, RAW_SYSCALL_KEY(tid)), 0);
}

static void switch_out(struct span_step *step, uint64_t tid)
{
	struct tracks *tracks = step->tracks;
	struct str state = state_letters(step_shown(step));
	struct open_span *span;

	spans_leave_out(tracks, track_find(tracks, SPAN_WAIT, tid), 0);
	spans_leave_out(tracks, track_find(tracks, SPAN_SLEEP, tid), 0);
	if (!state.len)
		return;
	if (state.len == 1 && strchr("XZx", *state.data)) {
		forget_task(tracks, tid);
		return;
	}
	span = span_begin(tracks, *state.data == 'R' ? SPAN_WAIT : SPAN_SLEEP, tid, state, 0);
	if (!span)
		return;
	span->pid = span->tid == (int64_t)tid ? span->pid : NO_ID;
	span->tid = (int64_t)tid;
	span_set_comm(span, step_text(step, FIELD_PREV_COMM));
}

static void switch_in(struct span_step *step, uint64_t tid)
{
	struct tracks *tracks = step->tracks;
	struct track *wait = track_find(tracks, SPAN_WAIT, tid);
	struct str comm;

	spans_leave_out(tracks, track_find(tracks, SPAN_SLEEP, tid), 0);
	if (!wait)
		return;
	comm = step_text(step, FIELD_NEXT_COMM);
	span_rename(tracks, wait, comm);
	span_set_comm(track_top(wait), comm);
	track_top(wait)->cpu = step->event->cpu;
	span_end(tracks, wait);
}

void take_switch(struct span_step *step)
{
	uint64_t tid;

	if (!step_number(step, FIELD_PREV_PID, &tid))
		step->blind_switches++;
	else if (tid)
		switch_out(step, tid);
	if (step_number(step, FIELD_NEXT_PID, &tid) && tid)
		switch_in(step, tid);
}

/* A wake-up has up to two events. Their kind, and the blind switches so far, tell a doubtful wait's own from a later
 * one. */
static uint64_t waking_id(const struct span_step *step)
{
	return step->blind_switches << 1 | str_ends(step->event->type->name, "waking");
}

void take_waking(struct span_step *step)
{
	struct tracks *tracks = step->tracks;
	struct track *sleep, *wait;
	struct open_span *span;
	uint64_t tid, id = waking_id(step);
	int64_t pid;

	if (!step_number(step, FIELD_PID, &tid) || !tid)
		return;
	if (str_ends(step->event->type->name, "_new"))
		forget_task(tracks, tid);
	wait = track_find(tracks, SPAN_WAIT, tid);
	if (wait) {
		span = track_top(wait);
		if (!span->is_doubtful || span->id == id || (span->id & 1) != (id & 1))
			return;
		/* The task may have gone to sleep in a blind switch. */
		span_cancel(tracks, wait);
	}
	sleep = track_find(tracks, SPAN_SLEEP, tid);
	pid = sleep ? track_top(sleep)->pid : NO_ID;
	if (sleep)
		span_end(tracks, sleep);
	span = span_begin(tracks, SPAN_WAIT, tid, str_of(""), id);
	if (!span)
		return;
	span->pid = pid;
	span->tid = (int64_t)tid;
	span->is_doubtful = !sleep;
}

void take_task_change(struct span_step *step)
{
	uint64_t tid;

	if (step_number(step, FIELD_CHILD_PID, &tid) || step_number(step, FIELD_PID, &tid))
		forget_task(step->tracks, tid);
}
