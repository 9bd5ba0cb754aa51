#include "ftrace/text/prefix.h"

#include "base/parse.h"
#include "ftrace/text/scan.h"

#define TASK_WIDTH 16
#define LATENCY_TASK_WIDTH 8
#define TASK_COLUMN_MAX 1024 /* where the name may end, after an instance's or a log's prefix */
#define SYSLOG_PREFIX_MAX 128

/*
 * Real-time kernels have a third letter for a lazy request, which joins the second, and may have its depth before the
 * last. Old ones without that have the depth of a lock at the end.
 */
NEVER_INLINE void set_long_flags(char *flags, struct str letters)
{
	const char *at = letters.data, *resched = memchr(RESCHED_LETTERS, at[1], LAZY_LETTERS_START);

	memcpy(flags, at, FLAG_LETTERS);
	if (at[2] != 'L' && (at[2] != '.' || hex_digit(at[3]) < 16))
		return;
	if (at[2] == 'L' && resched)
		flags[1] = resched[LAZY_LETTERS_START];
	flags[2] = at[3];
	flags[3] = at[4];
	flags[4] = at[letters.len - 1];
	if (letters.len == FLAG_LETTERS + 2)
		flags[FLAG_LAZY_DEPTH] = at[FLAG_LAZY_DEPTH];
}

/* Older kernels have no fifth letter. trace-cmd -R gives the byte of the first three. */
inline bool prefix_set_flags(struct ftrace_event *event, struct str letters)
{
	uint64_t byte;

	if (letters.len < FLAG_LETTERS - 1 || letters.len > FLAG_LETTERS + 2)
		return false;
	if (UNLIKELY(*letters.data == '-') && parse_unsigned(str_from(letters, 1), &byte)) {
		event_set_flags(event, (uint8_t)byte, 0);
	} else if (UNLIKELY(letters.len > FLAG_LETTERS)) {
		set_long_flags(event->flags, letters);
	} else {
		memcpy(event->flags, letters.data, FLAG_LETTERS - 1);
		event->flags[FLAG_LETTERS - 1] =
			(char)(letters.len == FLAG_LETTERS ? letters.data[FLAG_LETTERS - 1] : '.');
	}
	return true;
}

ALWAYS_INLINE bool take_flags(struct scan *s, struct prefix *p)
{
	const char *start = s->at;
	size_t len;

	while (next_of(s) > ' ' && next_of(s) < 0x7f)
		s->at++;
	len = (size_t)(s->at - start);
	prefix_set_flags(&p->event, (struct str){ start, len });
	p->is_systrace &= len == FLAG_LETTERS - 1;
	return len >= 3 && len <= 8 && take_blanks(s);
}

/* Seconds; microseconds and a mark for the delay that follows; or the count of a clock. Then the colon. */
ALWAYS_INLINE bool take_time(struct scan *s, struct ftrace_event *event)
{
	uint64_t whole;
	size_t digits = take_digits(s, 19, &whole);

	event->time = whole;
	if (take_char(s, '.')) {
		if (!take_decimals(s, whole, &event->time))
			return false;
	} else if (take_char(s, 'u')) {
		if (!take_char(s, 's') || whole >= UINT64_MAX / 1000)
			return false;
		s->at += next_of(s) && strchr(" +!#*@$", next_of(s));
		event->time = whole * 1000;
	} else {
		event->clock = str_of("counter");
	}
	return digits && take_char(s, ':') && (take_char(s, ' ') || s->at == s->end);
}

/* What follows the dash after the task's name. Returns the width of that name's column, or 0. */
static size_t parse_columns(struct scan s, struct prefix *p)
{
	struct ftrace_event *event = &p->event;
	uint64_t number;
	bool is_latency;

	if (!take_digits(&s, ID_DIGITS_MAX, &number) || !take_blanks(&s))
		return 0;
	event->tid = (int64_t)number;
	event->tgid = NO_ID;
	event->clock = str_of("");
	memset(event->flags, 0, sizeof event->flags);
	p->is_systrace = take_char(&s, '(');
	if (p->is_systrace && (take_blanks(&s), !take_id(&s, &event->tgid) || !take_char(&s, ')') || !take_blanks(&s)))
		return 0;
	is_latency = !take_char(&s, '[');
	if (!take_id(&s, &event->cpu) || (!is_latency && !take_char(&s, ']')))
		return 0;
	if (!is_latency)
		take_blanks(&s);
	if (((is_latency || !is_digit(next_of(&s))) && !take_flags(&s, p)) || !take_time(&s, event))
		return 0;
	p->body = str_between(s.at, s.end);
	return is_latency ? LATENCY_TASK_WIDTH : TASK_WIDTH;
}

/* "[  372.909268]", "[ T116]", "[Tue Dec 29 10:00:00 2026]" or "<4>". Returns its length, or 0. */
static size_t stamp_length(struct str text)
{
	const char *closer = str_starts(text, "[") ? memchr(text.data, ']', size_min(text.len, 64)) : NULL;

	if (closer)
		return is_digit(closer[-1]) ? (size_t)(closer - text.data) + 1 : 0;
	return text.len > 2 && text.data[0] == '<' && is_digit(text.data[1]) && text.data[2] == '>' ? 3 : 0;
}

struct str line_without_lead(struct str line)
{
	const char *syslog =
		line.len ? memmem(line.data, size_min(line.len, SYSLOG_PREFIX_MAX), " kernel: ", strlen(" kernel: "))
			 : NULL;

	if (syslog)
		line = str_from(line, (size_t)(syslog - line.data) + strlen(" kernel: "));
	for (;;) {
		struct str rest = line;
		size_t len;

		while (rest.len && is_blank(*rest.data))
			rest = str_from(rest, 1);
		len = str_starts(rest, ">") ? 1 : stamp_length(rest);
		if (!len)
			return line;
		rest = str_from(rest, len);
		line = str_from(rest, str_starts(rest, " "));
	}
}

inline void prefix_set_comm(struct ftrace_event *event, struct str name)
{
	event->comm = name;
	if (!str_starts(name, "<"))
		return;
	if (str_is(name, "<unknown>") && !event->tid)
		event->tid = NO_ID;
	if (str_is(name, "<...>") || str_is(name, "<unknown>") || !event->tid)
		event->comm = (struct str){ 0 };
}

/* `head` is all before the dash. The name is right-aligned, so if its blanks were kept they tell what precedes it. */
static void parse_head(struct str head, size_t width, struct ftrace_event *event)
{
	struct str lead;

	event->instance = str_of("");
	if (UNLIKELY(head.len != width || (*head.data != ' ' && (*head.data == '>' || *head.data == '[')))) {
		head = line_without_lead(head);
		lead = str_trim((struct str){ head.data, head.len - size_min(head.len, width) });
		if (str_ends(lead, ":") || (lead.len && width == LATENCY_TASK_WIDTH))
			head = str_from(head, head.len - width);
		/* Not the line's number, as grep -n writes it. */
		if (str_ends(lead, ":") && strspn(lead.data, "0123456789") + 1 < lead.len)
			event->instance = (struct str){ lead.data, lead.len - 1 };
	}
	while (head.len && is_blank(*head.data))
		head = str_from(head, 1);
	prefix_set_comm(event, head);
}

bool prefix_parse(struct str line, struct prefix *prefix)
{
	const char *end = line.data + line.len, *last = line.data + size_min(line.len, TASK_COLUMN_MAX), *found = NULL;
	size_t width = 0;

	if (line.len > TASK_WIDTH && line.data[TASK_WIDTH] == '-' &&
	    (width = parse_columns((struct scan){ line.data + TASK_WIDTH + 1, end }, prefix)) == TASK_WIDTH) {
		parse_head((struct str){ line.data, TASK_WIDTH }, width, &prefix->event);
		return true;
	}
	/* A name may look like the columns, but it is too short to hide the real ones, which then come soon after. */
	for (const char *dash = line.data; dash < last && (dash = memchr(dash, '-', (size_t)(last - dash))); dash++) {
		if (!parse_columns((struct scan){ dash + 1, end }, prefix))
			continue;
		last = found ? last : dash + size_min((size_t)(last - dash), TASK_WIDTH);
		found = dash;
	}
	if (!found)
		return false;
	width = parse_columns((struct scan){ found + 1, end }, prefix);
	parse_head(str_between(line.data, found), width, &prefix->event);
	return true;
}
