/* ftfmt: ftrace events as the kernel would print them, as records, or paired into spans. */
#include "cli/source.h"
#include "ftrace/input/source.h"
#include "ftrace/output/list.h"
#include "ftrace/output/printer.h"
#include "ftrace/output/stacks.h"
#include "ftrace/spans/pairing.h"
#include "ftrace/spans/summary.h"

enum {
	RECORDS,
	STACKS,
	LIST,
	SPANS,
	PAIR,
	OPEN,
	ARCH,
	SUMMARY,
	EVENT,
	COMM,
	INSTANCE,
	STYLE,
	VERBATIM,
	NS,
	OPTIONS,
	DEFINE,
	KALLSYMS,
	BTF,
	TRACEFS,
	FIRST_CPU
};

static const struct option_spec options[] = {
	[RECORDS] = { "records", 'r', NULL, "EVENT lines, with each field as arg_NAME" },
	[STACKS] = { "stacks", 0, NULL, "events or spans as lines with their stacks, for ccname" },
	[LIST] = { "list", 0, NULL, "the events that occur, with their counts and fields" },
	[SPANS] = { "spans", 0, "TYPE,...",
		    "wait, sleep, run, syscall, irq, softirq, block, lock, call, slice or all" },
	[PAIR] = { "pair", 0, "BEGIN,END,KEY",
		   "spans from one event to another with equal keys; the default key is tid" },
	[OPEN] = { "open", 0, NULL, "also the spans that the trace's start or end cuts" },
	[ARCH] = { "arch", 0, "MACHINE", "whose names the system calls have, if the input does not tell" },
	[SUMMARY] = { "summary", 0, NULL, "the count, total and percentiles of those spans, by name" },
	[EVENT] = { "event", 'e', "NAME,...", "keep these events: NAME or SYSTEM:NAME, with * and ?" },
	[COMM] = { "comm", 0, "NAME,...", "keep the events of these tasks" },
	[INSTANCE] = { "instance", 0, "NAME,...", "keep these buffers; the top one is `" MAIN_INSTANCE "`" },
	[STYLE] = { "style", 0, "kernel|systrace", "the prefix; the default is systrace for Perfetto traces" },
	[VERBATIM] = { "verbatim", 0, NULL, "leave control bytes in the text, as the kernel does" },
	[NS] = { "ns", 0, NULL, "times with nine decimals" },
	[OPTIONS] = { "options", 'O', "NAME,...",
		      "as in tracefs: record-tgid, sym-offset, funcgraph-retval and others" },
	[DEFINE] = { "define", 'D', "NAME=N,...", "values that formats name but lack, such as HZ=250" },
	[KALLSYMS] = { "kallsyms", 0, "FILE", "take the kernel's symbols from here" },
	[BTF] = { "btf", 0, "PATH", "BTF of the kernel or a module, or a directory of them; may be repeated" },
	[TRACEFS] = { "tracefs", 0, "DIR", "the formats for raw pages, which come as a file per CPU" },
	[FIRST_CPU] = { "first-cpu", 0, "N", "the CPU of raw pages whose file name has no cpuN" },
};

static const struct tool_spec spec = {
	.name = "ftfmt",
	.summary = "Print ftrace events as the kernel does, from trace.dat, Perfetto, perf.data, pages or text.",
	.examples = "  ftfmt <trace.dat | grep ext4_sync_file\n"
		    "  ftfmt --event sched_switch -F time,cpu,arg_next_comm <trace.pftrace\n"
		    "  ftfmt --spans wait --summary <trace.txt\n",
	.options = options,
	.option_count = COUNT_OF(options),
	.sections = { { RECORDS, "Output" },
		      { SPANS, "Spans" },
		      { EVENT, "Filters" },
		      { STYLE, "The text" },
		      { KALLSYMS, "Input" } },
	.formats = ftrace_formats,
	.kinds = { .own = { ftrace_kinds, FTRACE_KIND_COUNT },
		   .others = { PERF_KINDS, { ftrace_sideband_kinds, FTRACE_SIDEBAND_KIND_COUNT } } },
	.takes_many_files = true,
};

/* The sinks, from the last. Events go through the joiner, and then to the filter or the pairing. */
struct run {
	struct tool tool;
	struct event_printer printer;
	struct event_list list;
	struct span_summary summary;
	struct event_filter filter;
	struct span_pairing pairing;
	struct stack_joiner joiner;
	bool pairs, prints_text, joins_stacks;
};

static void check_options(struct run *run)
{
	struct tool *tool = &run->tool;
	const char *const *given = tool->options.values;
	size_t subject = given[SUMMARY]		       ? KIND_SPAN_SUMMARY
			 : given[SPANS] || given[PAIR] ? KIND_SPAN
			 : given[LIST]		       ? KIND_EVENT_SUMMARY
						       : KIND_EVENT;

	if (given[FIRST_CPU] && !given[TRACEFS])
		diag_usage("--first-cpu goes with --tracefs");
	if (option_number(&tool->options, FIRST_CPU, 0) > INT32_MAX)
		diag_usage("--first-cpu %s is too large", given[FIRST_CPU]);
	options_exclusive(&tool->options, BIT(SPANS) | BIT(LIST));
	options_exclusive(&tool->options, BIT(PAIR) | BIT(LIST));
	options_exclusive(&tool->options, BIT(STACKS) | BIT(SUMMARY) | BIT(LIST));
	run->pairs = given[SPANS] || given[PAIR] || given[SUMMARY];
	if (!run->pairs && (given[OPEN] || given[ARCH]))
		diag_usage("--%s goes with --spans, --pair or --summary", options[given[OPEN] ? OPEN : ARCH].name);
	if (given[RECORDS] || given[STACKS] || subject == KIND_SPAN || tool_asks_for_records(tool))
		tool_print_records(tool, &ftrace_kinds[subject]);
	run->prints_text = subject == KIND_EVENT && !tool->prints_records && !tool->grouping;
	if (!run->prints_text && (given[STYLE] || given[VERBATIM]))
		diag_usage("--style and --verbatim are for text, not for records");
	filter_add_comms(&tool->filter, given[COMM]);
	tool->keys.forgives_guesses = true;
	tool->event_keys.named_events = given[EVENT];
	tool->event_keys.kinds[0] = run->pairs ? NULL : &ftrace_kinds[KIND_EVENT];
	run->joins_stacks = given[STACKS] || (!run->pairs && tool_wants(tool, &ftrace_kinds[KIND_EVENT]) &
								     (BIT(EVENT_STACK) | BIT(EVENT_CHAIN)));
}

static void start_printer(struct run *run)
{
	struct tool *tool = &run->tool;
	const char *instances = tool_option(tool, INSTANCE);
	struct text_options text = { .style = (enum style)option_choice(&tool->options, STYLE, STYLE_OF_INPUT),
				     .verbatim = tool_option(tool, VERBATIM),
				     .shows_ns = tool_option(tool, NS),
				     .follows_tracer = !tool_option(tool, EVENT),
				     .names_instances = !instances || strpbrk(instances, ",*?[") };

	text_options_parse(&text, tool_option(tool, OPTIONS));
	printer_init(&run->printer, tool, text, run->prints_text);
}

static const struct event_sink *start_pairing(struct run *run)
{
	struct tool *tool = &run->tool;
	const char *types = tool_option(tool, SPANS)  ? tool_option(tool, SPANS)
			    : tool_option(tool, PAIR) ? "pair"
						      : "all";
	struct span_options wishes = { .types = span_types_of(types) | (tool_option(tool, PAIR) ? 1U << SPAN_PAIR : 0),
				       .arch = tool_option(tool, ARCH),
				       .keeps_open = tool_option(tool, OPEN),
				       .is_summed = tool_option(tool, SUMMARY) || tool->grouping,
				       .shows_stacks = tool_option(tool, STACKS) };
	const struct event_sink *sink =
		span_pairing_start(&run->pairing, wishes, tool, &run->filter, &run->printer.sink);

	FOR_EACH (given, tool->options.occurrences, tool->options.occurrence_count)
		if (given->option == PAIR)
			pairs_add(&run->pairing.pairs, given->value);
	if (tool_option(tool, SUMMARY))
		tool_sum_up(tool, "--summary", &ftrace_kinds[KIND_SPAN],
			    span_summary_start(&run->summary, tool_rows(tool), &tool->out, &tool->diag));
	run->joins_stacks = run->pairing.tracks.keeps_stacks || run->pairing.values.wants_stack;
	return sink;
}

/* Returns the first. */
static const struct event_sink *start_sinks(struct run *run)
{
	struct tool *tool = &run->tool;
	const struct event_sink *sink = &run->printer.sink;

	start_printer(run);
	event_filter_init(&run->filter, tool, tool_option(tool, EVENT), tool_option(tool, INSTANCE), &run->printer.text,
			  run->prints_text);
	if (tool_option(tool, LIST))
		sink = event_list_start(&run->list, sink);
	sink = run->pairs ? start_pairing(run) : event_filter_start(&run->filter, sink, !run->joins_stacks);
	return run->joins_stacks ? stack_joiner_start(&run->joiner, &run->printer.text, tool_option(tool, STACKS), sink)
				 : sink;
}

static void finish_sinks(struct run *run)
{
	struct tool *tool = &run->tool;

	if (run->joins_stacks)
		stack_joiner_finish(&run->joiner, &tool->diag);
	if (run->pairs)
		span_pairing_finish(&run->pairing);
	event_list_finish(&run->list, tool_rows(tool), &tool->out);
	printer_finish(&run->printer);
	event_filter_finish(&run->filter, &tool->diag);
}

int main(int argc, char **argv)
{
	struct run run = { 0 };
	struct tool *tool = &run.tool;
	const struct event_sink *sink;
	struct ftrace_source source;

	tool_start(tool, &spec, argc, argv);
	check_options(&run);
	sink = start_sinks(&run);
	ftrace_source_init(&source, tool,
			   (struct ftrace_source_options){
				   .constants = tool_option(tool, DEFINE),
				   .kallsyms = tool_option(tool, KALLSYMS),
				   .btf_option = BTF,
				   .tracefs = tool_option(tool, TRACEFS),
				   .first_cpu = (int64_t)option_number(&tool->options, FIRST_CPU, 0),
				   .loads_symbols_at_once =
					   run.joins_stacks || tool_wants_in_output(tool, &perf_kinds[KIND_KALLSYMS]),
				   .keeps_chains = run.joins_stacks,
				   .writes_metadata = tool->prints_records &&
						      selection_has(&tool->selection, &perf_kinds[KIND_FORMAT]),
			   });
	ftrace_source_read(&source, sink);
	finish_sinks(&run);
	ftrace_source_close(&source);
	return tool_finish(tool);
}
