/*
 * System calls. With both `syscalls` and `raw_syscalls` enabled, a call has two entries, in either order, and the one
 * with the name wins. Its id says whether it has met the other.
 */
#include "ftrace/layouts/layouts.h"
#include "ftrace/spans/syscall_names.h"
#include "ftrace/spans/types/types.h"

static bool never_returns(struct str name)
{
	return str_is(name, "exit_group") || str_is(name, "exit");
}

static void end_call(struct span_step *step, struct span *call)
{
	const struct syscall_table *calls = step->role->calls;
	uint64_t result;

	if (!call)
		return;
	if (!step_number(step, FIELD_RET, &result))
		result = 0;
	/* The kernel's text has it in hex, without a sign. */
	if (calls && calls->is_32_bit)
		result = (uint64_t)(int32_t)result;
	call->error = -result <= ERRNO_MAX ? (uint16_t)-result : 0;
	span_end(step->tracks, call);
}

/* A new task returns 0 from a call that it never entered. */
static void end_call_from_before_trace(struct span_step *step, struct str name)
{
	bool may_be_clone = str_starts(name, "clone") || str_ends(name, "fork") || is_digit(*name.data);
	uint64_t result;

	if (may_be_clone && step_number(step, FIELD_RET, &result) && !result)
		tracks_meet_key(step->tracks, SPAN_SYSCALL, task_key(step->event));
	else
		end_call(step, span_begin_before_trace(step->tracks, SPAN_SYSCALL, task_key(step->event), name));
}

void take_syscall_entry(struct span_step *step)
{
	struct tracks *tracks = step->tracks;
	uint64_t tid = task_key(step->event);
	struct span *raw = span_find(tracks, SPAN_SYSCALL, RAW_SYSCALL_KEY(tid));
	struct str name = syscall_name(step->event->type);
	bool has_met_raw = raw;

	span_leave_out(tracks, span_find(tracks, SPAN_SYSCALL, tid));
	span_cancel(tracks, raw);
	if (!never_returns(name))
		span_begin(tracks, SPAN_SYSCALL, tid, name, has_met_raw);
}

void take_syscall_exit(struct span_step *step)
{
	struct span *call = span_find(step->tracks, SPAN_SYSCALL, task_key(step->event));
	struct str name = syscall_name(step->event->type);

	/* The entry with the name was lost, and the other's span would begin too late. */
	if (!call && step->tracks->domain->coverage.has_gaps)
		track_leave_out(step->tracks, SPAN_SYSCALL, RAW_SYSCALL_KEY(task_key(step->event)));
	else if (!call)
		end_call_from_before_trace(step, name);
	else if (str_equal(span_name(call), name))
		end_call(step, call);
	else
		span_leave_out(step->tracks, call);
}

static struct str name_of(struct span_step *step, uint64_t number, char *room)
{
	struct str name = syscall_table_name(step->role->calls, number);

	return name.len ? name : spell_number(room, number);
}

void take_raw_syscall_entry(struct span_step *step)
{
	struct tracks *tracks = step->tracks;
	uint64_t tid = task_key(step->event), number;
	struct span *named = span_find(tracks, SPAN_SYSCALL, tid);
	char digits[PUT_MAX];
	struct str name;

	if (named && !named->id++)
		return;
	span_leave_out(tracks, named);
	span_leave_out(tracks, span_find(tracks, SPAN_SYSCALL, RAW_SYSCALL_KEY(tid)));
	if (UNLIKELY(tracks->keeps_open))
		tracks_meet_key(tracks, SPAN_SYSCALL, tid);
	if (step_number(step, FIELD_ID, &number) && !never_returns(name = name_of(step, number, digits)))
		span_begin(tracks, SPAN_SYSCALL, RAW_SYSCALL_KEY(tid), name, number);
}

/* A return from a signal handler has no result, and ends with the number -1, which s390x gives in 32 bits. */
void take_raw_syscall_exit(struct span_step *step)
{
	struct span *call = span_find(step->tracks, SPAN_SYSCALL, RAW_SYSCALL_KEY(task_key(step->event)));
	char digits[PUT_MAX];
	uint64_t number;

	if (!step_number(step, FIELD_ID, &number) || (call && number != call->id && (uint32_t)number != UINT32_MAX)) {
		span_leave_out(step->tracks, call);
		return;
	}
	step->has_unnamed_calls |= call && !step->role->calls;
	if ((uint32_t)number == UINT32_MAX)
		span_end(step->tracks, call);
	else if (call)
		end_call(step, call);
	else if (UNLIKELY(step->tracks->keeps_open))
		end_call_from_before_trace(step, name_of(step, number, digits));
}
