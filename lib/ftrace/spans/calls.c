/* The calls of function_graph. Each has its depth, which mends the stack where events are missing. */
#include "base/parse.h"
#include "ftrace/spans/step.h"
#include "ftrace/text/types.h"

struct call {
	struct str name;
	uint64_t depth, duration;
	bool has_duration;
};

/* An event of trace-cmd's report, such as "+ 14.963 us |    vfs_read();". It shows a leaf in one. */
static bool parse_report(struct str body, struct call *call)
{
	struct str timing = str_split(&body, '|'), number = str_word(&timing);
	size_t blanks = 0;

	if (number.len && !is_digit(*number.data))
		number = str_word(&timing);
	call->has_duration = parse_fixed(number, 3, &call->duration);
	while (blanks < body.len && body.data[blanks] == ' ')
		blanks++;
	call->depth = blanks / 2 - 1;
	body = str_from(body, blanks);
	call->name = str_split(&body, '(');
	call->name = str_split(&call->name, ' ');
	return blanks >= 2;
}

/* Leaves out the calls from that depth on, and returns what remains of the track. */
static struct track *unwind_to(struct span_step *step, uint64_t depth)
{
	struct track *track = track_find(step->tracks, SPAN_CALL, task_key(step->event));
	size_t kept = track ? track->open.count : 0;

	while (kept && track->open.items[kept - 1].id >= depth)
		kept--;
	spans_leave_out(step->tracks, track, kept);
	return kept ? track : NULL;
}

static struct str function_name(const struct span_step *step, uint64_t address, char *room)
{
	const struct traced_symbol *symbol = traced_kernel_find_symbol(step->event->type->kernel, address);

	return symbol ? symbol->name : str_between(room, put_hex(room, address));
}

void take_call_entry(struct span_step *step)
{
	const struct ftrace_event *event = step->event;
	struct call call = { 0 };
	char room[PUT_MAX];
	uint64_t address;

	if (step_number(step, FIELD_FUNC, &address) && step_number(step, FIELD_DEPTH, &call.depth))
		call.name = function_name(step, address, room);
	else if (!event->type->is_text || !parse_report(formatless_body(event), &call))
		return;
	unwind_to(step, call.depth);
	if (span_begin(step->tracks, SPAN_CALL, task_key(event), call.name, call.depth) && call.has_duration)
		span_end_after(step->tracks, track_find(step->tracks, SPAN_CALL, task_key(event)), call.duration);
}

/* The tracer has a clock of its own, which stops while the task sleeps unless sleep-time is set. */
void take_call_exit(struct span_step *step)
{
	const struct ftrace_event *event = step->event;
	uint64_t address, called, returned;
	struct call call = { 0 };
	char room[PUT_MAX];
	struct track *track;

	if (step_number(step, FIELD_FUNC, &address) && step_number(step, FIELD_DEPTH, &call.depth) &&
	    step_number(step, FIELD_CALLTIME, &called) && step_number(step, FIELD_RETTIME, &returned))
		call = (struct call){ function_name(step, address, room), call.depth, returned - called,
				      returned >= called };
	else if (!event->type->is_text || !parse_report(formatless_body(event), &call))
		return;
	track = unwind_to(step, call.depth + 1);
	if (!track || track_top(track)->id != call.depth)
		return;
	if (call.has_duration &&
	    (event->type->is_text || str_is(call.name, track->path.data + track_top(track)->name_at)))
		span_end_after(step->tracks, track, call.duration);
	else
		spans_leave_out(step->tracks, track, track->open.count - 1);
}
