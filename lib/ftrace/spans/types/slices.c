/*
 * The slices of atrace, from the text of a marker, whoever wrote it. "B|pid|name" and "E", with or without more, nest
 * on their thread. "S|pid|name|cookie" and "F|pid|name|cookie" may be on any two, and so may "G|pid|track|name|cookie"
 * and "H|pid|track|cookie", which may repeat the name.
 */
#include "ftrace/layouts/layouts.h"
#include "ftrace/spans/types/types.h"
#include "ftrace/text/body.h"
#include "ftrace/text/types.h"

static struct str message_of(struct span_step *step)
{
	const struct event_type *type = step->event->type;
	struct str text = type->is_text ? (struct str){ 0 } : step_text(step, FIELD_BUF);

	if (!text.data || str_is(type->name, "bprint")) {
		text = text_body(step->text, step->event);
		if (type->traits & TRAIT_MESSAGE)
			str_split(&text, ':');
	}
	text.len -= str_ends(text, "\n");
	return str_trim(text);
}

/* Drops the last part, and the bar before it. */
static struct str without_last(struct str text)
{
	const char *bar = text.len ? memrchr(text.data, '|', text.len) : NULL;

	return bar ? str_between(text.data, bar) : text;
}

/* The markers of drivers end in the value of a counter, whatever their letter. traceconv puts no blank before them. */
static bool ends_in_value(const struct span_step *step, struct str name)
{
	const struct ftrace_event *event = step->event;

	if (!event->type->is_text)
		return step->role->fields[FIELD_VALUE] >= 0;
	return str_ends(name, "|0") &&
	       (!(event->type->traits & TRAIT_MESSAGE) || !str_starts(formatless_body(event), MARKER_WRITER ": "));
}

/* A marker has the pid of its writer's namespace, so two containers may write the same. */
static uint64_t writer_of(const struct ftrace_event *event)
{
	return (uint64_t)(event->tgid > 0 ? event->tgid : event->tid);
}

static struct span *find_of_writer(const struct span_step *step, uint64_t key)
{
	struct span *span = span_find(step->tracks, SPAN_SLICE, key);

	while (span && span->id != writer_of(step->event))
		span = span->outer;
	return span;
}

static void begin_async(struct span_step *step, uint64_t key, struct str name)
{
	span_leave_out(step->tracks, find_of_writer(step, key));
	span_begin(step->tracks, SPAN_SLICE, key, name, writer_of(step->event))->flags |= SPAN_IS_QUEUED;
}

/* Another process may end it, unless several have begun one. */
static void end_async(struct span_step *step, uint64_t key, struct str name)
{
	struct span *own = find_of_writer(step, key), *last = span_find(step->tracks, SPAN_SLICE, key);

	if (!last)
		span_end(step->tracks, span_begin_before_trace(step->tracks, SPAN_SLICE, key, name));
	else if (own || !last->outer)
		span_end(step->tracks, own ? own : last);
	else
		track_leave_out(step->tracks, SPAN_SLICE, key);
}

static uint64_t key_on_track(struct str message)
{
	struct str rest = message, cookie = str_from(message, without_last(message).len);

	str_split(&rest, '|');
	rest = str_split(&rest, '|');
	return (hash_u64(hash_bytes(str_between(message.data, rest.data + rest.len))) + hash_bytes(cookie)) | BIT(63);
}

void take_marker(struct span_step *step)
{
	struct tracks *tracks = step->tracks;
	struct str message = message_of(step), name;
	uint64_t thread = task_key(step->event);
	struct span *span;
	char letter;

	if (!body_is_atrace(message))
		return;
	letter = *str_split(&message, '|').data;
	name = message;
	str_split(&name, '|');
	if (letter == 'B') {
		span_begin(tracks, SPAN_SLICE, thread, ends_in_value(step, name) ? without_last(name) : name, 0);
	} else if (letter == 'E') {
		span = span_find(tracks, SPAN_SLICE, thread);
		span_end(tracks,
			 span ? span : span_begin_around_trace(tracks, SPAN_SLICE, thread, str_of(UNKNOWN_NAME)));
	} else if (letter == 'S' || letter == 'F') {
		(letter == 'S' ? begin_async : end_async)(step, hash_bytes(message) | BIT(63), without_last(name));
	} else if (letter == 'G') {
		str_split(&name, '|');
		begin_async(step, key_on_track(message), without_last(name));
	} else if (letter == 'H') {
		end_async(step, key_on_track(message), str_of(UNKNOWN_NAME));
	}
}
