/* Traces that were saved as text: which layout each line has, and which lines belong to the event before. */
#include "line/reader.h"
#include "base/parse.h"
#include "base/pasted.h"
#include "ftrace/input/stream.h"
#include "ftrace/text/body.h"
#include "ftrace/text/framing.h"
#include "ftrace/text/graph.h"
#include "ftrace/text/types.h"
#include "ftrace/text/unwrap.h"
#include "perf/script_text.h"
#include "tracefmt/lexer.h"

#define PROOF_BYTES (8 * MIB) /* so much text without a record line is not record lines */

/* Which of the lines that follow an event belong to it. */
enum sequel { SEQUEL_NONE, SEQUEL_CALLERS, SEQUEL_FRAMES, SEQUEL_ANY };

enum layout { LAYOUT_NONE, LAYOUT_KERNEL, LAYOUT_GRAPH, LAYOUT_SCRIPT };

struct text_reader {
	struct input *in;
	struct ftrace_recording *recording;
	bool is_html, is_in_data, is_in_latency_heading;
	enum layout layout; /* of the events since the last heading */
	bool is_in_trace;   /* one has been handed on */
	bool has_events;
	struct strays strays;
	struct graph_text graph;
	struct event_type *call_types[GRAPH_EXIT + 1];
	struct buffer marker, stack;
	struct text_heading heading;	    /* the last one */
	struct prefix prefix, other_prefix; /* of the last line in the kernel's layout, and in another */
	/* An event that may go on: its name, comm, instance and body, one after another in `held_bytes`. */
	enum sequel sequel;
	struct prefix held;
	size_t held_name_len;
	struct buffer held_bytes;
};

/* A task's name takes in the colour codes or odd spaces that begin its line. */
ALWAYS_INLINE bool is_untidy(struct str comm)
{
	for (size_t i = 0; i < comm.len; i++)
		if (comm.data[i] == '\033' || comm.data[i] == *"\u00a0")
			return true;
	return false;
}

/* Most lines are neither pasted nor coloured, and are spared the tidying. It may shorten the line. */
static bool parse_line(struct str *line, struct prefix *prefix)
{
	if (prefix_parse(*line, prefix) && !is_untidy(prefix->event.comm))
		return true;
	*line = pasted_tidy(*line);
	return prefix_parse(*line, prefix);
}

/* Without a time and a thread, it could be a line of anything. */
static bool parse_script_line(struct str line, struct script_heading *heading)
{
	return script_heading_parse(line, heading) && heading->time != NO_TIME &&
	       (heading->tid != NO_ID || !heading->comm.len) &&
	       (heading->event.len || text_mentions(heading->rest, "PERF_RECORD_"));
}

/* LAYOUT_NONE if record lines come first, or if the text ends with neither. */
static enum layout layout_ahead(struct input *in)
{
	struct graph_text graph = { 0 };
	enum layout layout = LAYOUT_NONE;
	struct buffer copy = { 0 };
	size_t at = 0;

	for (struct str line; !layout && input_peek_line(in, &at, PROOF_BYTES, &line) && !is_record_line(line);) {
		struct script_heading heading;
		struct prefix prefix;

		copy.len = 0;
		buffer_add(&copy, line.data, line.len);
		memset(buffer_room(&copy, INPUT_SLACK), 0, INPUT_SLACK);
		line = buffer_str(&copy);
		if (parse_line(&line, &prefix) || line_begins_page(line) || text_mentions(line, "# tracer: ") ||
		    parse_script_line(line, &heading) || at >= PROOF_BYTES)
			layout = text_mentions(line, "# tracer: " GRAPH_TRACER) ? LAYOUT_GRAPH : LAYOUT_KERNEL;
		else if (graph_line_parse(&graph, line_without_lead(line), &prefix))
			layout = LAYOUT_GRAPH;
	}
	graph_text_free(&graph);
	free(copy.data);
	return layout;
}

bool text_trace_is_ahead(void *context, struct input *in)
{
	(void)context;
	text_unwrap(in);
	return layout_ahead(in);
}

static void put_heading_loss(struct text_reader *t)
{
	if (t->heading.overwritten)
		recording_put_loss(t->recording, unplaced_loss(t->heading.overwritten));
	t->heading.overwritten = 0;
}

ALWAYS_INLINE void put_typed(struct text_reader *t, struct prefix *p, struct event_type *type)
{
	struct ftrace_recording *recording = t->recording;
	struct ftrace_event *event = &p->event;

	if (UNLIKELY(!t->is_in_trace)) {
		recording_describe(recording, p->is_systrace ? STYLE_SYSTRACE : STYLE_KERNEL, t->heading.cpu_count);
		put_heading_loss(t);
	}
	t->is_in_trace = t->has_events = true;
	event->type = type;
	if (!type || recording_demand(recording, type) == DEMAND_NOTHING)
		return;
	recording->values[0] = value_of_bytes(p->body);
	event->values = recording->values;
	recording_put_event(recording, event);
}

static void put_event(struct text_reader *t, struct prefix *p, struct str name)
{
	put_typed(t, p, text_type(&t->recording->catalog, name, p->body));
}

ALWAYS_INLINE void put_call(struct text_reader *t, struct prefix *p, enum graph_line kind)
{
	if (UNLIKELY(!t->call_types[kind]))
		t->call_types[kind] =
			text_type(&t->recording->catalog,
				  str_of(kind == GRAPH_ENTRY ? "funcgraph_entry" : "funcgraph_exit"), p->body);
	put_typed(t, p, t->call_types[kind]);
}

static struct str take_held(struct str *bytes, size_t len)
{
	struct str taken = { bytes->data, len };

	*bytes = str_from(*bytes, len);
	return taken;
}

static bool take_comment_end(struct str *text)
{
	bool has_end = str_ends(*text, "*/");

	if (has_end)
		*text = str_trim((struct str){ text->data, text->len - strlen("*/") });
	return has_end;
}

static void release_held(struct text_reader *t)
{
	struct str bytes = buffer_str(&t->held_bytes), name = take_held(&bytes, t->held_name_len);
	struct ftrace_event *event = &t->held.event;

	if (event->comm.data)
		event->comm = take_held(&bytes, event->comm.len);
	event->instance = take_held(&bytes, event->instance.len);
	t->held.body = bytes;
	if (t->layout == LAYOUT_GRAPH)
		take_comment_end(&t->held.body);
	if (t->sequel == SEQUEL_FRAMES && t->stack.len)
		event->stack = buffer_str(&t->stack);
	t->sequel = SEQUEL_NONE;
	put_event(t, &t->held, name);
}

/* The kernel does not mark the further lines of an event, so only the events that are known to have them get any. */
static enum sequel sequel_of(struct str name, struct str body)
{
	if (str_ends(name, "_stack") && (str_is(name, "kernel_stack") || str_is(name, "user_stack")))
		return SEQUEL_CALLERS;
	if (str_ends(body, ":"))
		return str_ends(body, "STACK:") ? SEQUEL_CALLERS : SEQUEL_ANY;
	if (!str_is(name, "print") && !str_is(name, "bprint") && !str_is(name, "bputs"))
		return SEQUEL_NONE;
	str_split(&body, ':');
	return body_is_atrace(str_trim(body)) ? SEQUEL_NONE : SEQUEL_ANY;
}

static void hold(struct text_reader *t, const struct prefix *p, struct str name, enum sequel sequel)
{
	t->sequel = sequel;
	t->stack.len = 0;
	t->held = *p;
	t->held_name_len = name.len;
	t->held_bytes.len = 0;
	buffer_add(&t->held_bytes, name.data, name.len);
	buffer_add(&t->held_bytes, p->event.comm.data, p->event.comm.len);
	buffer_add(&t->held_bytes, p->event.instance.data, p->event.instance.len);
	buffer_add(&t->held_bytes, p->body.data, p->body.len);
}

static void take_event(struct text_reader *t, struct prefix *p, bool may_go_on)
{
	char room[NAME_LIMIT_BYTES];
	const char *latency;
	enum sequel sequel;
	struct str name;

	if (UNLIKELY(body_may_have_report_columns(p->body)))
		p->body = body_without_report_columns(p->body);
	name = body_take_name(&p->body);
	if (UNLIKELY(str_is(name, "funcgraph_entry") || str_is(name, "funcgraph_exit"))) {
		graph_body_parse(p->body, &p->event);
		put_call(t, p, str_ends(name, "y") ? GRAPH_ENTRY : GRAPH_EXIT);
		p->event.is_leaf = p->event.has_retval = false;
		return;
	}
	if (!name.len)
		name = body_event_name(p->body, room);
	else if (str_is(name, "function")) /* which trace-cmd indents */
		p->body = str_trim(p->body);
	else if (UNLIKELY(str_starts(p->body, " ")))
		p->body = body_from_raw_fields(name, p->body);
	if (UNLIKELY(str_ends(p->body, " usecs")) && str_is(name, "sched_switch") &&
	    (latency = memmem(p->body.data, p->body.len, " Latency: ", strlen(" Latency: "))))
		p->body = str_between(p->body.data, latency); /* trace-cmd -w has worked that out */
	sequel = sequel_of(name, p->body);
	if (sequel && may_go_on)
		hold(t, p, name, sequel);
	else
		put_event(t, p, name);
}

/* A graph shows any other event as a comment, and a marker without its writer. */
static void take_comment(struct text_reader *t, struct prefix *p)
{
	bool is_whole = take_comment_end(&p->body);
	char room[NAME_LIMIT_BYTES];

	if (!body_take_name(&(struct str){ p->body.data, p->body.len }).len &&
	    !str_starts(body_event_name(p->body, room), "sys_") && !str_starts(p->body, MARKER_WRITER ":")) {
		t->marker.len = 0;
		buffer_add(&t->marker, MARKER_WRITER ": ", strlen(MARKER_WRITER ": "));
		buffer_add(&t->marker, p->body.data, p->body.len);
		memset(buffer_room(&t->marker, INPUT_SLACK), 0, INPUT_SLACK);
		p->body = buffer_str(&t->marker);
	}
	take_event(t, p, !is_whole);
}

static bool take_graph_line(struct text_reader *t, struct str line)
{
	struct prefix *p = &t->other_prefix;
	enum graph_line kind = graph_line_parse(&t->graph, line, p);

	if (!kind)
		return false;
	if (t->sequel)
		release_held(t);
	t->layout = LAYOUT_GRAPH;
	if (kind == GRAPH_COMMENT)
		take_comment(t, p);
	else if (kind != GRAPH_FRAMING)
		put_call(t, p, kind);
	return true;
}

/* As with perf.data, the frames are an event's stack, and are kept only if that is wanted. */
static bool take_script_frame(struct text_reader *t, struct str line)
{
	char address[PUT_MAX];
	struct script_frame frame;

	if (!script_frame_parse(line, &frame) || (!frame.has_object && !script_line_is_frame(line)))
		return false;
	if (t->sequel != SEQUEL_FRAMES)
		return true;
	frame.sym = frame.sym.len ? frame.sym : str_between(address, put_hex(address, frame.address));
	frame.sym = str_to_nul(frame.sym.data, frame.sym.len);
	if (t->stack.len + frame.sym.len >= BODY_LIMIT)
		return false;
	buffer_add(&t->stack, frame.sym.data, frame.sym.len);
	buffer_add(&t->stack, "", 1);
	return true;
}

/* Old versions of perf name no system, and only its fields then tell a tracepoint from a counter. */
static struct str script_event_name(const struct script_heading *heading)
{
	struct str key = { heading->rest.data, name_length(heading->rest) };

	return name_length(heading->event) == heading->event.len && str_starts(str_from(heading->rest, key.len), "=")
		       ? heading->event
		       : script_tracepoint(heading->event);
}

static void take_script_record(struct text_reader *t, const struct script_heading *heading)
{
	struct event_loss loss = { .time = heading->time, .cpu = heading->cpu };
	struct pairs pairs;

	if (pairs_match(&pairs, "PERF_RECORD_LOST lost {#count}", str_trim(heading->rest)) &&
	    parse_unsigned(pairs.items[0].value, &loss.count))
		recording_put_loss(t->recording, loss);
	else
		strays_note(&t->strays, t->in);
}

/* Unless the line `is_tidy`, one that may have been pasted or quoted is left for a second try. */
static bool take_script_line(struct text_reader *t, struct str line, bool is_tidy)
{
	struct prefix *p = &t->other_prefix;
	struct script_heading heading;
	struct str name;

	if (script_line_is_frame(line) || !parse_script_line(line, &heading))
		return t->layout == LAYOUT_SCRIPT && take_script_frame(t, line);
	if (!is_tidy && (is_untidy(heading.comm) || str_starts(heading.comm, ">")))
		return false;
	if (t->sequel)
		release_held(t);
	t->layout = LAYOUT_SCRIPT;
	name = script_event_name(&heading);
	if (!name.len)
		take_script_record(t, &heading);
	if (!name.len || !catalog_allows_name(&t->recording->catalog, "a task", heading.comm))
		return true;
	if (name.data != heading.event.data)
		text_name_system(&t->recording->catalog, str_between(heading.event.data, name.data - 1), name);
	prefix_clear(p);
	p->event.time = heading.time;
	p->event.cpu = heading.cpu;
	p->event.tid = heading.tid;
	p->event.tgid = heading.pid;
	p->event.comm = heading.comm.len && heading.tid ? heading.comm : (struct str){ 0 };
	p->body = heading.rest;
	if (t->recording->keeps_chains)
		hold(t, p, name, SEQUEL_FRAMES);
	else
		put_event(t, p, name);
	return true;
}

/* What a latency tracer has found stands only in its heading, which is kept up to the legend of its columns. */
static void copy_latency_heading(struct text_reader *t, struct str line)
{
	const struct event_sink *sink = t->recording->sink;
	struct str rest = str_from(line, str_starts(line, "#")), tracer = str_word(&rest);

	if (!sink->take_text)
		return;
	if (str_starts(rest, " latency trace v") && (str_ends(tracer, "off") || str_starts(tracer, "wakeup"))) {
		sink->take_text(sink->context, str_of("# tracer: "));
		sink->take_text(sink->context, tracer);
		sink->take_text(sink->context, str_of("\n#\n"));
		t->is_in_latency_heading = true;
	}
	t->is_in_latency_heading &= !str_starts(tracer, "_--");
	if (t->is_in_latency_heading) {
		sink->take_text(sink->context, line);
		sink->take_text(sink->context, str_of("\n"));
	}
}

static void take_other_line(struct text_reader *t, struct str line)
{
	struct str bare = str_trim(line);
	struct event_loss loss;
	bool is_loss = line_parse_loss(bare, &loss);

	if (t->sequel == SEQUEL_CALLERS
		    ? str_starts(bare, "=>")
		    : t->sequel == SEQUEL_ANY && !is_loss && !line_is_framing(bare) && !line_begins_trace(bare)) {
		/* The printer reports what is past the limit. */
		if (t->held_bytes.len < 2 * BODY_LIMIT) {
			buffer_add(&t->held_bytes, "\n", 1);
			buffer_add(&t->held_bytes, line.data, line.len);
		}
		return;
	}
	if (t->sequel)
		release_held(t);
	line_parse_heading(bare, &t->heading);
	if (str_starts(bare, "#") && !t->is_in_trace)
		copy_latency_heading(t, bare);
	if (is_loss) {
		recording_put_loss(t->recording, loss);
	} else if (line_begins_trace(bare)) {
		t->is_in_trace = t->is_in_latency_heading = false;
		t->layout = LAYOUT_NONE;
		t->graph.is_seen = false;
		t->graph.is_announced = str_is(bare, "# tracer: " GRAPH_TRACER);
	} else if (!line_is_framing(bare)) {
		strays_note(&t->strays, t->in);
	}
}

/* The layout of the last event is tried first. Before any, it is perf's, whose ":-1 -1" looks like a kernel's task. */
static void take_line(struct text_reader *t, struct str line)
{
	if (UNLIKELY(t->layout != LAYOUT_KERNEL)) {
		if (t->layout == LAYOUT_GRAPH ? take_graph_line(t, line) : take_script_line(t, line, false))
			return;
		if (t->layout != LAYOUT_GRAPH && take_script_line(t, line_without_lead(line = pasted_tidy(line)), true))
			return;
	}
	if (!parse_line(&line, &t->prefix)) {
		t->is_html |= !t->has_events && line_begins_page(line);
		line = line_without_lead(line);
		if ((!t->is_html || t->is_in_data) && !take_graph_line(t, line))
			take_other_line(t, line);
		return;
	}
	if (t->sequel)
		release_held(t);
	t->layout = LAYOUT_KERNEL;
	if (catalog_allows_name(&t->recording->catalog, "a task", t->prefix.event.comm))
		take_event(t, &t->prefix, true);
}

static void report(const struct text_reader *t)
{
	if (!t->has_events && (t->strays.count || t->is_html))
		diag_damage(
			t->in->diag, NO_OFFSET,
			t->layout == LAYOUT_SCRIPT
				? "the text of perf script has no tracepoints; its samples are for ccname"
				: "the text has no line of an event, such as \"sh-151 [001] 59.306480: name: ...\"");
	else
		strays_report(&t->strays, t->in->diag, "event", true);
}

static bool advance(void *context, uint64_t *time) /* NOLINT(readability-non-const-parameter) */
{
	struct text_reader *t = context;
	struct str line;

	(void)time;
	for (size_t i = 0; i < LINES_PER_STEP; i++) {
		if (!input_line(t->in, &line))
			return false;
		if (UNLIKELY(t->is_html) && !line_is_page_data(&line, &t->is_in_data))
			continue;
		/* adb's terminal doubles the CR before an LF. Where no more LF comes, a CR ends a line. */
		while (str_ends(line, "\r"))
			line.len--;
		for (; UNLIKELY(t->in->line_was_cut) && memchr(line.data, '\r', line.len); t->in->line_number++)
			take_line(t, str_split(&line, '\r'));
		take_line(t, line);
	}
	return true;
}

static void close_text(void *context)
{
	struct text_reader *t = context;

	if (t->sequel)
		release_held(t);
	put_heading_loss(t);
	report(t);
	graph_text_free(&t->graph);
	free(t->held_bytes.data);
	free(t->marker.data);
	free(t->stack.data);
	free(t);
}

struct event_stream text_trace_open(struct input *in, struct ftrace_recording *recording)
{
	struct text_reader *t = mem_resize(NULL, 1, sizeof *t);

	*t = (struct text_reader){ .in = in, .recording = recording };
	text_unwrap(in);
	/* A pipe may be the kernel's trace_pipe, which must not be kept waiting. That has no heading. */
	if ((in->seekable || in->filter || str_starts(input_peek(in, 1), "#")) && layout_ahead(in) == LAYOUT_GRAPH)
		graph_find_first_tasks(&t->graph, in);
	return (struct event_stream){ .reader = t, .advance = advance, .close = close_text };
}
