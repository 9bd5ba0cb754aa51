#include "cli/source.h"
#include "ftrace/input/dat/reader.h"
#include "ftrace/input/perfetto/reader.h"
#include "ftrace/input/records.h"
#include "ftrace/input/tracefs.h"
#include "ftrace/output/filter.h"
#include "ftrace/output/printer.h"
#include "ftrace/settings.h"

enum { RECORDS, EVENT, COMM, INSTANCE, STYLE, VERBATIM, OPTIONS, DEFINE, KALLSYMS, BTF, TRACEFS, FIRST_CPU };

static const struct option_spec options[] = {
	[RECORDS] = { "records", 'r', NULL, "EVENT lines, with each field as arg_NAME" },
	[EVENT] = { "event", 'e', "NAME,...", "keep these events: NAME or SYSTEM:NAME, with * and ?" },
	[COMM] = { "comm", 0, "NAME,...", "keep the events of these tasks" },
	[INSTANCE] = { "instance", 0, "NAME,...", "keep these buffers; the top one is `" MAIN_INSTANCE "`" },
	[STYLE] = { "style", 0, "kernel|systrace", "the prefix; the default is systrace for Perfetto traces" },
	[VERBATIM] = { "verbatim", 0, NULL, "leave control bytes in the text, as the kernel does" },
	[OPTIONS] = { "options", 'O', "NAME,...",
		      "as in tracefs: record-tgid, sym-offset, funcgraph-retval and others" },
	[DEFINE] = { "define", 'D', "NAME=N,...", "values that formats name but lack, such as HZ=250" },
	[KALLSYMS] = { "kallsyms", 0, "FILE", "take the kernel's symbols from here" },
	[BTF] = { "btf", 0, "FILE", "take enumerations and the arguments of functions from this BTF" },
	[TRACEFS] = { "tracefs", 0, "DIR", "the formats for raw pages, which come as a file per CPU" },
	[FIRST_CPU] = { "first-cpu", 0, "N", "the CPU of raw pages whose file name has no cpuN" },
};

static const struct tool_spec spec = {
	.name = "ftfmt",
	.summary = "Print ftrace events as the kernel does, from trace.dat, Perfetto, perf.data or raw pages.",
	.examples = "  ftfmt <trace.dat | grep ext4_sync_file\n"
		    "  ftfmt --event sched_switch -F time,cpu,arg_next_comm <trace.pftrace\n",
	.options = options,
	.option_count = COUNT_OF(options),
	.formats = "dat|perfetto|perf|lines|raw",
	.kinds = { .own = { &event_kind, 1 },
		   .others = { PERF_KINDS, { ftrace_sideband_kinds, FTRACE_SIDEBAND_KIND_COUNT } } },
	.takes_many_files = true,
};

static void check_options(struct tool *tool)
{
	if (tool->options.operand_count > 1 && !tool_option(tool, TRACEFS))
		diag_usage("one file at a time, except for raw pages, but '%s' is a second", tool->options.operands[1]);
	if (tool_option(tool, FIRST_CPU) && !tool_option(tool, TRACEFS))
		diag_usage("--first-cpu goes with --tracefs");
	if (option_number(&tool->options, FIRST_CPU, 0) > INT32_MAX)
		diag_usage("--first-cpu %s is too large", tool_option(tool, FIRST_CPU));
	if (tool_option(tool, RECORDS) || tool_asks_for_records(tool))
		tool_print_records(tool, &event_kind);
	if (tool->prints_records && (tool_option(tool, STYLE) || tool_option(tool, VERBATIM)))
		diag_usage("--style and --verbatim are for text, not for records");
}

static void start_printer(struct event_printer *printer, struct tool *tool)
{
	const char *instances = tool_option(tool, INSTANCE);
	struct text_options text = { .style = (enum style)option_choice(&tool->options, STYLE, STYLE_OF_INPUT),
				     .verbatim = tool_option(tool, VERBATIM),
				     .follows_tracer = !tool_option(tool, EVENT),
				     .names_instances = !instances || strpbrk(instances, ",*?[") };

	settings_trace_options(&text, tool_option(tool, OPTIONS));
	printer_init(printer, tool, text);
}

static const struct event_sink *start_filter(struct event_filter *filter, struct tool *tool,
					     const struct event_sink *next)
{
	*filter = (struct event_filter){ .columns = &tool->filter };
	event_filter_init(&filter->events, tool_option(tool, EVENT));
	name_filter_init(&filter->instances, "instance", tool_option(tool, INSTANCE));
	name_filter_init(&filter->comms, "comm", tool_option(tool, COMM));
	return event_filter_start(filter, next);
}

static void read_input(struct ftrace_recording *recording, struct tool *tool, enum format format)
{
	const struct raw_pages pages = { tool_option(tool, TRACEFS), tool->options.operands,
					 tool->options.operand_count,
					 (int64_t)option_number(&tool->options, FIRST_CPU, 0) };
	struct record_reader records = { .recording = recording };

	if (pages.directory && (format == FORMAT_PERF || format == FORMAT_TRACE_DAT || format == FORMAT_LINES))
		diag_damage(&tool->diag, NO_OFFSET, "--tracefs is for raw pages, and this input is not such");
	else if (pages.directory)
		tracefs_read_pages(&tool->in, recording, &pages);
	else if (format == FORMAT_TRACE_DAT)
		dat_read(&tool->in, recording);
	else if (format == FORMAT_PERFETTO)
		perfetto_read(&tool->in, recording);
	else if (format == FORMAT_PERF || format == FORMAT_LINES)
		source_read(tool, format, NULL, &(struct sink){ record_reader_take, &records });
	else
		tool_reject_input(tool);
	record_reader_free(&records);
}

static void read_recording(struct tool *tool, const struct event_sink *sink)
{
	char **files = tool->options.operands;
	struct ftrace_recording recording;
	struct symbol_file symbols, btf;
	enum format format;

	recording_init(&recording, sink, &tool->diag);
	recording.loads_symbols_at_once =
		tool->prints_records && writer_wants(&tool->writer, &perf_kinds[KIND_KALLSYMS]);
	settings_constants(&recording.catalog.kernel, tool_option(tool, DEFINE));
	if (tool->options.operand_count > 1)
		format = tool_open_path(tool, files[tracefs_first_file(files, tool->options.operand_count)]);
	else
		format = tool_open(tool);
	settings_symbols(&recording, tool_option(tool, KALLSYMS), &symbols);
	settings_btf(&recording, tool_option(tool, BTF), &btf);
	if (format != FORMAT_NONE)
		read_input(&recording, tool, format);
	if (!recording.has_events && tool->diag.status == STATUS_CLEAN)
		diag_warn(&tool->diag, "the input holds no ftrace events");
	input_close(&symbols.in);
	input_close(&btf.in);
	catalog_free(&recording.catalog);
}

int main(int argc, char **argv)
{
	struct tool tool;
	struct event_printer printer;
	struct event_filter filter;

	tool_start(&tool, &spec, argc, argv);
	check_options(&tool);
	start_printer(&printer, &tool);
	read_recording(&tool, start_filter(&filter, &tool, &printer.sink));
	printer_finish(&printer);
	event_filter_finish(&filter, &tool.diag);
	return tool_finish(&tool);
}
