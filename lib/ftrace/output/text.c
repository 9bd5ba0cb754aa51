#include "ftrace/output/text.h"

/* All that a line has besides the texts from the input. */
#define PREFIX_MAX 256
#define PLAIN_BODY_MAX (4 * KIB)

enum { TASK_WIDTH = 16, PID_WIDTH = 7, SYSTRACE_PID_WIDTH = 5, SECONDS_WIDTH = 5, COUNTER_WIDTH = 12 };

void text_init(struct text_printer *text, struct text_options options, struct output *out, struct diag *diag)
{
	*text = (struct text_printer){ .options = options,
				       .style_is_fixed = options.style != STYLE_OF_INPUT,
				       .out = out,
				       .diag = diag,
				       .cpu_digits = 1,
				       .second_start = UINT64_MAX };
	text->body = mem_resize(NULL, BODY_LIMIT + TEXT_SLACK, 1);
	text->env.end = text->body + BODY_LIMIT;
	text->env.shows_offsets = options.shows_offsets;
}

void text_lost(struct text_printer *text, const struct event_loss *loss)
{
	char *to;

	text_heading(text, 0, str_of(""));
	to = PUT_LITERAL(output_room(text->out, PREFIX_MAX), "# ");
	if (loss->cpu >= 0)
		to = PUT_LITERAL(put_unsigned(PUT_LITERAL(to, "CPU:"), (uint64_t)loss->cpu), " ");
	to = PUT_LITERAL(to, "[LOST ");
	if (loss->count != UNKNOWN_COUNT)
		to = PUT_LITERAL(put_unsigned(to, loss->count), " ");
	output_commit(text->out, PUT_LITERAL(to, "EVENTS]\n"));
}

void text_copy(struct text_printer *text, struct str lines)
{
	text->has_heading = true;
	while (lines.len) {
		size_t before = lines.len;
		struct str line = str_split(&lines, '\n');
		char *to = text_put(text, output_room(text->out, ESCAPED_MAX(line.len) + 1), line);

		output_commit(text->out, line.len < before ? PUT_LITERAL(to, "\n") : to);
	}
}

ALWAYS_INLINE struct str render_body(struct text_printer *text, const struct ftrace_event *event, bool marks_breaks)
{
	struct str body = { text->body, 0 };

	text->env.kernel = event->type->kernel;
	text->env.marks_breaks = marks_breaks;
	body.len = (size_t)(type_put_body(text->body, &text->env, event) - text->body);
	if (UNLIKELY(body.len > BODY_LIMIT)) {
		diag_damage(text->diag, NO_OFFSET, "the text of event %.*s is cut at the limit of %zu MiB",
			    STR_ARGS(event->type->name), BODY_LIMIT / MIB);
		body.len = BODY_LIMIT;
	}
	if (body.len && body.data[body.len - 1] == '\n' &&
	    (event->type->traits & TRAIT_OWN_NEWLINE || !text->options.verbatim))
		body.len--;
	return body;
}

struct str text_body(struct text_printer *text, const struct ftrace_event *event)
{
	return render_body(text, event, false);
}

struct str text_of_program(struct text_printer *text, const struct print_program *program,
			   const struct ftrace_event *event)
{
	struct str part = { text->body, 0 };

	text->env.kernel = event->type->kernel;
	text->env.marks_breaks = false;
	part.len = size_min((size_t)(program_run(program, event->values, text->body, &text->env) - text->body),
			    BODY_LIMIT);
	part.len -= str_ends(part, "\n");
	return part;
}

NEVER_INLINE char *put_whole_time(char *to, uint64_t time, bool is_count, bool is_systrace)
{
	if (is_count)
		return put_right_aligned(to, time, COUNTER_WIDTH, ' ');
	return put_fraction(put_right_aligned(to, time / NS_PER_SECOND, is_systrace ? 0 : SECONDS_WIDTH, ' '),
			    (uint32_t)(time % NS_PER_SECOND));
}

NEVER_INLINE void keep_second(struct text_printer *text, uint64_t time, bool is_systrace)
{
	char digits[2 * PUT_MAX];
	char *end =
		PUT_LITERAL(put_right_aligned(digits, time / NS_PER_SECOND, is_systrace ? 0 : SECONDS_WIDTH, ' '), ".");

	text->second_start = time - time % NS_PER_SECOND;
	text->seconds.len = (uint8_t)(end - digits);
	memcpy(text->seconds.text, digits, text->seconds.len);
}

ALWAYS_INLINE char *put_time_of(struct text_printer *text, char *to, const struct ftrace_event *event, bool is_systrace,
				bool rounds)
{
	uint64_t time = event->time == NO_TIME ? 0 : event->time;
	bool is_count = event->clock.len && !is_systrace;

	if (UNLIKELY(is_count || text->options.shows_ns))
		return put_whole_time(to, time, is_count, is_systrace);
	time += rounds ? 500 : 0;
	if (UNLIKELY(time < text->second_start || time - text->second_start >= NS_PER_SECOND))
		keep_second(text, time, is_systrace);
	return put_digits(put_word(to, &text->seconds), (uint32_t)(time - text->second_start) / 1000, 6);
}

char *text_put_time(struct text_printer *text, char *to, const struct ftrace_event *event)
{
	return put_time_of(text, to, event, false, false);
}

char *text_put_instance(const struct text_printer *text, char *to, const struct ftrace_event *event)
{
	if (!event->instance.len || !text->options.names_instances)
		return to;
	return PUT_LITERAL(escape(to, event->instance, ESCAPE_PROSE), ": ");
}

/* "            name-tid     (   tgid) " */
static char *put_task(const struct text_printer *text, char *to, const struct ftrace_event *event, bool is_systrace)
{
	struct str name = event_task_name(event);
	size_t width = is_systrace ? SYSTRACE_PID_WIDTH : PID_WIDTH;
	char *column;

	put_blanks(to, TASK_WIDTH);
	column = PUT_LITERAL(text_put(text, to + TASK_WIDTH - size_min(name.len, TASK_WIDTH), name), "-");
	to = put_unsigned(column, event->tid < 0 ? 0 : (uint64_t)event->tid);
	put_blanks(to, PID_WIDTH + 1);
	to = (to > column + width ? to : column + width) + 1;
	if (!is_systrace && !text->options.shows_tgid)
		return to;
	*to++ = '(';
	to = event->tgid > 0 ? put_right_aligned(to, (uint64_t)event->tgid, width, ' ')
			     : put_bytes(to, "-------", width);
	return PUT_LITERAL(to, ") ");
}

/* Keeps them for the next line, unless they are unusually long. */
NEVER_INLINE char *put_new_columns(const struct text_printer *text, char *to, const struct ftrace_event *event,
				   bool is_systrace, struct task_columns *kept)
{
	char *start = to;

	to = PUT_LITERAL(put_task(text, to, event, is_systrace), "[");
	if (UNLIKELY((uint64_t)event->cpu > 999))
		to = event->cpu > 0 ? put_unsigned(to, (uint64_t)event->cpu)
				    : put_bytes(to, is_systrace ? "000" : "---", 3);
	else
		to = put_digits(to, (uint32_t)event->cpu, 3);
	to = is_systrace ? PUT_LITERAL(to, "] .... ") : PUT_LITERAL(to, "] ");
	kept->len = 0;
	if ((size_t)(to - start) > sizeof kept->text || event->comm.len > sizeof kept->comm)
		return to;
	memcpy(kept->text, start, sizeof kept->text);
	put_bytes(kept->comm, event->comm.data, event->comm.len);
	kept->cpu = event->cpu;
	kept->tid = event->tid;
	kept->tgid = event->tgid;
	kept->comm_len = (uint8_t)event->comm.len;
	kept->has_comm = event->comm.data;
	kept->len = (uint8_t)(to - start);
	return to;
}

/* The two requests to reschedule have a column each, and the lazy depth comes before the last. */
NEVER_INLINE char *put_realtime_flags(char *to, const char *flags)
{
	const char *lazy = strchr(&RESCHED_LETTERS[LAZY_LETTERS_START], flags[1]);
	const char columns[] = { flags[0],	   *(lazy ? lazy - LAZY_LETTERS_START : flags + 1),
				 lazy ? 'L' : '.', flags[2],
				 flags[3],	   flags[FLAG_LAZY_DEPTH],
				 flags[4] };

	return put_bytes(to, columns, sizeof columns);
}

ALWAYS_INLINE char *put_prefix(struct text_printer *text, char *to, const struct ftrace_event *event, bool is_systrace)
{
	struct task_columns *kept =
		&text->columns[((uint64_t)event->cpu + (uint64_t)event->tid * 37) % TASK_COLUMNS_KEPT];

	if (kept->tid == event->tid && kept->cpu == event->cpu && kept->tgid == event->tgid && kept->len &&
	    (!event->tid || (kept->has_comm == !!event->comm.data &&
			     str_equal_short((struct str){ kept->comm, kept->comm_len }, event->comm)))) {
		memcpy(to, kept->text, sizeof kept->text);
		to += kept->len;
	} else {
		to = put_new_columns(text, to, event, is_systrace, kept);
	}
	if (!is_systrace) {
		memcpy(to, event->flags[0] ? event->flags : "........", sizeof event->flags);
		to = UNLIKELY(event->flags[FLAG_LAZY_DEPTH]) ? put_realtime_flags(to, event->flags) : to + FLAG_LETTERS;
		to = PUT_LITERAL(to, " ");
	}
	return PUT_LITERAL(put_time_of(text, to, event, is_systrace, !is_systrace), ": ");
}

/* Only the breaks between callers become newlines. */
static char *put_stack(const struct text_printer *text, char *to, struct str body)
{
	while (memchr(body.data, 0, body.len))
		to = PUT_LITERAL(text_put(text, to, str_split(&body, 0)), "\n");
	return text_put(text, to, body);
}

ALWAYS_INLINE char *put_head(char *to, struct str head)
{
	if (UNLIKELY(head.len > PUT_MAX))
		return put_bytes(to, head.data, head.len);
	memcpy(to, head.data, PUT_MAX);
	return to + head.len;
}

/* Up to the body. Leaves that much room for it. */
ALWAYS_INLINE char *start_line(struct text_printer *text, const struct ftrace_event *event, size_t room)
{
	const struct event_type *type = event->type;
	unsigned traits = type->traits;
	char *to = output_room(text->out,
			       PREFIX_MAX + type->head.len + ESCAPED_MAX(event->instance.len + event->comm.len) + room);

	if (text->options.style == STYLE_SYSTRACE) {
		/* Its readers want a name on every line. */
		traits &= traits & TRAIT_MESSAGE ? TRAIT_UNNAMED : 0;
		to = put_prefix(text, to, event, true);
	} else {
		to = put_prefix(text, UNLIKELY(event->instance.len) ? text_put_instance(text, to, event) : to, event,
				false);
	}
	return traits & TRAIT_UNNAMED ? to : put_head(to, type->head);
}

NEVER_INLINE void write_any_line(struct text_printer *text, const struct ftrace_event *event)
{
	bool has_callers = event->type->traits & TRAIT_STACK && text->options.style != STYLE_SYSTRACE;
	struct str body = render_body(text, event, has_callers);
	char *to = start_line(text, event, ESCAPED_MAX(body.len));

	output_commit(text->out, PUT_LITERAL(has_callers ? put_stack(text, to, body) : text_put(text, to, body), "\n"));
}

/* Nearly every body is short and needs no escape, so it is made where it belongs. */
ALWAYS_INLINE bool write_plain_line(struct text_printer *text, const struct ftrace_event *event)
{
	char *body = start_line(text, event, PLAIN_BODY_MAX + TEXT_SLACK), *end;
	struct print_env env = { body + PLAIN_BODY_MAX, event->type->kernel, text->env.shows_offsets, false };
	char *odd = body;

	end = is_written_by_program(event) ? program_run_watched(&event->type->program, event->values, body, &env, &odd)
					   : event->type->put_body(body, &env, event);
	if (end > env.end)
		return false;
	*end = '\n';
	if (!odd) {
		output_commit(text->out, end + 1);
		return true;
	}
	odd = odd < end ? odd : end;
	for (size_t plain = *odd == '\n' ? 0 : 16; plain == 16; odd += plain)
		plain = simd_find_odd(odd, ' ', 0, 0);
	/* A newline that ends the body ends the line. */
	if (odd != end && (odd + 1 != end || *odd != '\n' || text->options.verbatim))
		return false;
	output_commit(text->out, odd + 1);
	return true;
}

void text_event(struct text_printer *text, const struct ftrace_event *event)
{
	unsigned traits = event->type->traits;

	/* Text without times is that of a call graph, and only that layout needs none. */
	if (UNLIKELY(event->time == NO_TIME) && event->type->is_text)
		traits |= TRAIT_GRAPH_ENTRY;
	if (UNLIKELY(!text->has_heading)) {
		text->has_realtime_flags = event->flags[FLAG_LAZY_DEPTH];
		text_heading(text, traits, event->type->name);
	}
	if (UNLIKELY(traits & (TRAIT_GRAPH_ENTRY | TRAIT_GRAPH_EXIT) || text->graph_buffers.count) &&
	    text->options.style != STYLE_SYSTRACE && graph_event(text, event))
		return;
	if (UNLIKELY(traits & TRAIT_STACK) || !write_plain_line(text, event))
		write_any_line(text, event);
}

void text_free(struct text_printer *text)
{
	for (size_t i = 0; i < text->graphs.size; i++)
		free(text->graphs.slots[i].value);
	table_free(&text->graphs);
	table_free(&text->graph_buffers);
	free(text->recording.data);
	free(text->body);
}
