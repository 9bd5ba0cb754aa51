/*
 * The slices of atrace, from the text of a marker, whoever wrote it. "B|pid|name" and "E", with or without more, nest
 * on their thread. "S|pid|name|cookie" and "F|pid|name|cookie" may be on any two.
 */
#include "base/intern.h"
#include "ftrace/spans/step.h"
#include "ftrace/text/body.h"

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
	return str_from(text, str_starts(text, " "));
}

/* Drops the last part, and the bar before it. */
static struct str without_last(struct str text)
{
	const char *bar = text.len ? memrchr(text.data, '|', text.len) : NULL;

	return bar ? str_between(text.data, bar) : text;
}

static void end_slice(struct tracks *tracks, struct track *track)
{
	if (track && track->too_deep)
		track->too_deep--;
	else if (track)
		span_end(tracks, track);
}

void take_marker(struct span_step *step)
{
	struct tracks *tracks = step->tracks;
	struct str message = message_of(step), name;
	uint64_t key = task_key(step->event);
	char letter;

	if (!body_is_atrace(message))
		return;
	letter = *str_split(&message, '|').data;
	name = message;
	str_split(&name, '|');
	if (letter == 'S' || letter == 'F')
		key = hash_bytes(message) | BIT(63);
	/* The markers of drivers end in the value of a counter, whatever their letter. */
	if (letter == 'S' || step->role->fields[FIELD_VALUE] >= 0 ||
	    (step->event->type->is_text && str_ends(name, "|0")))
		name = without_last(name);
	if (letter == 'S')
		spans_leave_out(tracks, track_find(tracks, SPAN_SLICE, key), 0);
	if (letter == 'B' || letter == 'S')
		span_begin(tracks, SPAN_SLICE, key, name, 0);
	else if (letter == 'E' || letter == 'F')
		end_slice(tracks, track_find(tracks, SPAN_SLICE, key));
}
