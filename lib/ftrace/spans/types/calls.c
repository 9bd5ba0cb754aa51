/* The calls of function_graph. Each has its depth, which mends the stack where events are missing. */
#include "base/parse.h"
#include "ftrace/spans/types/types.h"
#include "ftrace/text/scan.h"
#include "ftrace/text/types.h"
#include "tracefmt/lexer.h"

#define NO_DEPTH UINT64_MAX /* a web page has squeezed the blanks */

struct call {
	struct str name;
	uint64_t depth, duration;
	bool has_duration;
};

/* The last columns of a graph, such as "+ 14.963 us |    vfs_read();" or "2.5 us |  }". A leaf has one line. */
static bool parse_graph(struct str body, struct call *call)
{
	struct scan s = scan_of(body);
	size_t blanks;
	bool is_in_us;

	take_indent(&s);
	call->has_duration = !take_char(&s, '|');
	if (call->has_duration && !take_time_column(&s, &call->duration, &is_in_us))
		return false;
	blanks = take_indent(&s);
	call->depth = blanks < 2 ? NO_DEPTH : blanks / 2 - 1;
	body = str_between(s.at, s.end);
	if (!str_starts(body, "}"))
		call->name = str_starts(body, "(") ? str_of(UNKNOWN_NAME) : str_split(&body, '(');
	else
		call->name = str_from(body, str_starts(body, "} /* ") ? strlen("} /* ") : body.len);
	/* A module or a return value may follow. */
	if (str_ends(call->name, "]") || next_of(&s) == '}')
		call->name = str_word(&(struct str){ call->name.data, call->name.len });
	return true;
}

/* trace-cmd report -R and -N give the fields, with the times in bare hex. */
static bool parse_text(struct span_step *step, bool is_entry, struct call *call)
{
	uint64_t called, returned;

	if (parse_graph(formatless_body(step->event), call)) {
		if (UNLIKELY(call->depth == NO_DEPTH)) {
			const struct span *inner = span_find(step->tracks, SPAN_CALL, task_key(step->event));

			call->depth = inner ? inner->id + is_entry : 0;
		}
		return true;
	}
	call->name = step_text(step, FIELD_FUNC);
	call->has_duration = parse_hex(step_text(step, FIELD_CALLTIME), &called) &&
			     parse_hex(step_text(step, FIELD_RETTIME), &returned) && returned >= called;
	call->duration = call->has_duration ? returned - called : 0;
	return call->name.len && step_number(step, FIELD_DEPTH, &call->depth);
}

/* False if the event lacks a field. The name may be put in `room`, which has PUT_MAX bytes. */
static bool read_call(struct span_step *step, bool is_entry, struct call *call, char *room)
{
	const struct traced_symbol *symbol;
	uint64_t address, called, returned;

	if (step->event->type->is_text)
		return parse_text(step, is_entry, call);
	if (!step_number(step, FIELD_FUNC, &address) || !step_number(step, FIELD_DEPTH, &call->depth))
		return false;
	symbol = traced_kernel_find_symbol(step->event->type->kernel, address);
	call->name = symbol ? symbol->name : str_between(room, put_hex(room, address));
	if (is_entry || !step_number(step, FIELD_CALLTIME, &called) || !step_number(step, FIELD_RETTIME, &returned))
		return is_entry;
	call->duration = returned - called;
	call->has_duration = returned >= called;
	return true;
}

/* Leaves out the calls from that depth on, and returns the innermost that remains. */
static struct span *unwind_to(struct span_step *step, uint64_t depth)
{
	struct span *span;

	while ((span = span_find(step->tracks, SPAN_CALL, task_key(step->event))) && span->id >= depth)
		span_leave_out(step->tracks, span);
	return span;
}

/* The exit tells the duration, so a loss on another CPU does not touch a call that stays on its own. */
static void end_call(struct span_step *step, struct span *span, uint64_t duration)
{
	if (span->cpu == step->event->cpu) {
		span->flags |= SPAN_IS_LOCAL;
		step->tracks->is_settled |= !step->tracks->domain->guess;
	}
	span_end_after(step->tracks, span, duration);
}

void take_call_entry(struct span_step *step)
{
	struct call call = { 0 };
	struct span *span;
	char room[PUT_MAX];

	if (!read_call(step, true, &call, room))
		return;
	unwind_to(step, call.depth);
	span = span_begin(step->tracks, SPAN_CALL, task_key(step->event), call.name, call.depth);
	if (call.has_duration)
		end_call(step, span, call.duration);
}

/* A closing line with a name and a duration tells of a whole call. Under tracing_thresh there are no others. */
static void take_lone_exit(struct span_step *step, const struct call *call)
{
	struct span *span = span_begin(step->tracks, SPAN_CALL, task_key(step->event), call->name, call->depth);

	span->start -= span->start == NO_TIME ? 0 : u64_min(span->start, call->duration);
	span->flags |= SPAN_LACKS_SELF;
	end_call(step, span, call->duration);
}

/* The tracer has a clock of its own, which stops while the task sleeps unless sleep-time is set. */
void take_call_exit(struct span_step *step)
{
	const struct ftrace_event *event = step->event;
	struct call call = { 0 };
	char room[PUT_MAX];
	struct span *span;

	if (!read_call(step, false, &call, room))
		return;
	span = unwind_to(step, call.depth + 1);
	if (span && span->id == call.depth) {
		if (call.has_duration && (!call.name.len || str_equal(call.name, span_name(span)))) {
			end_call(step, span, call.duration);
			return;
		}
		span_leave_out(step->tracks, span);
	}
	if (event->type->is_text && call.has_duration && call.name.len &&
	    text_mentions(formatless_body(event), "} /* "))
		take_lone_exit(step, &call);
	else if (!span)
		span_end(step->tracks, span_begin_around_trace(step->tracks, SPAN_CALL, task_key(event),
							       call.name.len ? call.name : str_of(UNKNOWN_NAME)));
}
