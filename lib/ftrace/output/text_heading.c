/* What comes before the first line of the text: its options, the style that the metadata suggests, its heading. */
#include "ftrace/layouts/layouts.h"
#include "ftrace/output/text.h"

void text_options_parse(struct text_options *options, const char *list)
{
	const struct {
		const char *name;
		bool *flag;
	} known[] = {
		{ "record-tgid", &options->shows_tgid },
		{ "sym-offset", &options->shows_offsets },
		{ "funcgraph-abstime", &options->shows_graph_time },
		{ "funcgraph-tail", &options->shows_tail },
		{ "funcgraph-retaddr", &options->shows_retaddr },
		{ "funcgraph-retval", &options->shows_retval },
		{ "funcgraph-retval-hex", &options->shows_hex_retval },
	};

	for (struct str rest = str_of(list ? list : ""); rest.len;) {
		struct str name = str_trim(str_split(&rest, ','));
		size_t i = 0;

		while (i < COUNT_OF(known) && !str_is(name, known[i].name))
			i++;
		if (i == COUNT_OF(known))
			diag_usage("--options takes record-tgid, sym-offset, and funcgraph-abstime, -tail, -retaddr, "
				   "-retval and -retval-hex, not '%.*s'",
				   STR_ARGS(name));
		*known[i].flag = true;
	}
}

static void note_trace(struct text_printer *text, const struct record *r)
{
	char digits[PUT_MAX];
	uint64_t cpus = record_number(r, TRACE_CPUS, 0);

	if (!text->style_is_fixed && !text->has_heading)
		text->options.style =
			record_number(r, TRACE_STYLE, 0) == STYLE_SYSTRACE ? STYLE_SYSTRACE : STYLE_KERNEL;
	text->cpu_digits = (unsigned)(put_unsigned(digits, cpus - !!cpus) - digits);
	if (text->options.follows_tracer && str_is(record_str(r, TRACE_TRACER), GRAPH_TRACER))
		graph_begin(text, buffer_str(&text->recording));
}

/* Only the kernel's style shows which file a line is from. */
static void note_recording(struct text_printer *text, struct str name)
{
	if (!text->style_is_fixed)
		text->options.style = STYLE_KERNEL;
	text->style_is_fixed = true;
	text->recording.len = 0;
	buffer_add(&text->recording, name.data, name.len);
}

void text_note(struct text_printer *text, const struct record *r)
{
	if (r->kind == &ftrace_sideband_kinds[KIND_TRACE])
		note_trace(text, r);
	else if (r->kind == &ftrace_sideband_kinds[KIND_RECORDING])
		note_recording(text, record_str(r, RECORDING_NAME));
}

static void write_legend(struct text_printer *text, const char *body)
{
	static const struct {
		const char *name;
		bool is_realtime;
	} columns[] = { { "irqs-off/BH-disabled", false }, { "need-resched", false },  { "need-resched-lazy", true },
			{ "hardirq/softirq", false },	   { "preempt-depth", false }, { "preempt-lazy-depth", true },
			{ "migrate-disable", false } };
	static const char bars[] = "|||||||";
	bool tgid = text->options.shows_tgid;
	int count = text->has_realtime_flags ? (int)COUNT_OF(columns) : FLAG_LETTERS, indent = tgid ? 40 : 30, done = 0;

	for (size_t i = 0; i < COUNT_OF(columns); i++) {
		if (columns[i].is_realtime && !text->has_realtime_flags)
			continue;
		output_printf(text->out, "#%*s%.*s %s _%.*s=> %s\n", indent, "", done ? done - 1 : 0, bars,
			      done ? "/" : "", count - done, "-------", columns[i].name);
		done++;
	}
	output_printf(text->out,
		      "#%*s%.*s /     delay\n"
		      "#           TASK-PID     %sCPU#  %.*s  TIMESTAMP  %s\n"
		      "#              | |       %s  |   %.*s     %s|         |\n",
		      indent, "", count - 1, bars, tgid ? "  TGID    " : "", count, bars, body,
		      tgid ? "    |     " : "", count, bars, text->has_realtime_flags ? " " : "");
}

/* A trace.dat does not name its tracer, but the first event mostly does. */
static void write_tracer(struct text_printer *text, struct str first_event)
{
	static const struct {
		const char *event, *tracer, *body;
	} tracers[] = {
		{ "function", "function", "FUNCTION" },
		{ BLK_EVENT_NAME, "blk", "DEVICE ACTION RWBS SECTORS [TASK]" },
		{ "hwlat", "hwlat", "FUNCTION" },
		{ "timerlat", "timerlat", "ID     CONTEXT              LATENCY" },
		{ "osnoise", "osnoise", "RUNTIME    NOISE  % OF CPU     MAX     HW    NMI    IRQ   SIRQ THREAD" },
		{ NULL, "nop", "FUNCTION" },
	};
	size_t i = 0;

	while (tracers[i].event && !str_is(first_event, tracers[i].event))
		i++;
	output_printf(text->out, "# tracer: %s\n#\n", tracers[i].tracer);
	write_legend(text, tracers[i].body);
}

void text_heading(struct text_printer *text, unsigned traits, struct str first_event)
{
	bool timed = text->options.shows_graph_time;

	if (text->has_heading)
		return;
	text->has_heading = true;
	if (text->options.style == STYLE_SYSTRACE) {
		output_printf(text->out, "# tracer: nop\n#\n"
					 "#           TASK-PID    TGID   CPU#  ||||    TIMESTAMP  FUNCTION\n"
					 "#              | |        |      |   ||||       |         |\n");
	} else if (traits & (TRAIT_GRAPH_ENTRY | TRAIT_GRAPH_EXIT) || text->graph_buffers.count) {
		output_printf(text->out,
			      "# tracer: function_graph\n#\n"
			      "#%s CPU  DURATION                  FUNCTION CALLS\n"
			      "#%s |     |   |                     |   |   |   |\n",
			      timed ? "     TIME       " : "", timed ? "      |         " : "");
	} else {
		write_tracer(text, first_event);
	}
}
