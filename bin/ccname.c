/* ccname: names the frames of callchains, and folds, reports or dumps them. */
#include <errno.h>
#include <sys/stat.h>

#include "cli/source.h"
#include "profile/fold.h"
#include "profile/report.h"
#include "records/spe_kinds.h"
#include "stack/builder.h"
#include "stack/dump.h"
#include "stack/frame_line.h"
#include "stack/script.h"

enum { FOLD, REPORT, SCRIPT, DUMP, WEIGHT, SORT, EVENT, COMM, SYMFS, KALLSYMS };

static const struct option_spec options[] = {
	[FOLD] = { "fold", 0, NULL, "a line per distinct stack, for flame graphs" },
	[REPORT] = { "report", 0, NULL, "children and self percentages, a table per event" },
	[SCRIPT] = { "script", 0, NULL, "the layout of perf script" },
	[DUMP] = { "dump", 0, NULL, "chains as recorded; also names the markers in perf report -D text" },
	[WEIGHT] = { "weight", 0, "period|count", "what --fold adds up" },
	[SORT] = { "sort", 0, "KEY,...", "the keys of --report: comm pid tid cpu dso level sym" },
	[EVENT] = { "event", 'e', "NAME,...", "keep samples of these events (shell patterns)" },
	[COMM] = { "comm", 0, "NAME,...", "keep samples of threads with these names" },
	[SYMFS] = { "symfs", 0, "DIR", "look for binaries under this directory" },
	[KALLSYMS] = { "kallsyms", 0, "FILE", "the kernel's symbols" },
};

static const struct tool_spec spec = {
	.name = "ccname",
	.summary = "Print a FRAME line, with mode and symbol, for each address in the callchains of a recording.",
	.examples = "  perfsplit <perf.data | ccname -F depth,context,level,sym\n"
		    "  perf record -g -o - -- ./app | ccname --fold | c++filt >app.folded\n"
		    "  ccname --report --sort dso,sym <perf.data | head -n 30\n",
	.options = options,
	.option_count = COUNT_OF(options),
	.formats = "perf|lines|text",
	.kinds = { { stack_kinds, STACK_KIND_COUNT }, { PERF_KINDS, SPE_KINDS } },
};

struct ccname {
	struct tool tool;
	struct input kallsyms;
	struct stack_builder builder;
	struct fold fold;
	struct report report;
	struct script script;
	bool had_input;
};

static void take_for_stacks(void *context, const struct record *r)
{
	struct ccname *c = context;
	bool was_used = stack_builder_take(&c->builder, r);

	c->had_input |= was_used;
	if (was_used)
		return;
	c->had_input |= r->kind == &stack_kinds[KIND_REPORT] && c->tool.prints_records;
	tool_emit(&c->tool, r);
}

/* FRAME lines that are to be FRAME lines again keep the keys that other programs have added. */
static void take_for_frames(void *context, const struct record *r)
{
	struct ccname *c = context;

	if (r->kind != &stack_kinds[KIND_FRAME]) {
		take_for_stacks(c, r);
		return;
	}
	c->had_input = true;
	if (stack_builder_keeps(&c->builder, r))
		writer_put(&c->tool.writer, r);
}

static void take_for_dump(void *context, const struct record *r)
{
	struct ccname *c = context;
	enum perf_kind kind = perf_kind_of(r);
	struct record as_data;

	if (kind == KIND_SAMPLE) {
		c->had_input = true;
		if (stack_builder_keeps(&c->builder, r))
			dump_record(&c->tool.out, r);
	} else if (kind == KIND_CALLCHAIN_DEFERRED) {
		/* No later tool needs it, so it is filtered as a sample is. */
		as_data = *r;
		as_data.kind = &perf_kinds[KIND_SAMPLE];
		if (filter_keeps(&c->tool.filter, &as_data))
			dump_record(&c->tool.out, r);
	}
}

static void start_builder(struct ccname *c)
{
	struct tool *tool = &c->tool;
	struct symbol_search search = { .diag = &tool->diag, .symfs = tool_option(tool, SYMFS) };
	const char *kallsyms = tool_option(tool, KALLSYMS);
	struct stat status;

	if (search.symfs && (stat(search.symfs, &status) || !S_ISDIR(status.st_mode)))
		diag_usage("--symfs takes a directory, which '%s' is not", search.symfs);
	if (kallsyms && !input_open(search.kallsyms = &c->kallsyms, kallsyms, &tool->diag))
		diag_fatal("cannot open %s: %s", kallsyms, strerror(errno));
	c->kallsyms.hides_progress = true;
	stack_builder_init(&c->builder, &search);
	c->builder.filter = &tool->filter;
	event_filter_init(&c->builder.event_filter, tool_option(tool, EVENT));
	name_filter_init(&c->builder.comm_filter, "comm", tool_option(tool, COMM));
}

/* Returns what takes the input's records. */
static struct sink choose_layout(struct ccname *c)
{
	struct tool *tool = &c->tool;
	struct stack_builder *builder = &c->builder;

	if (tool_option(tool, DUMP)) {
		tool_print_text(tool, "--dump");
		return (struct sink){ take_for_dump, c };
	}
	if (tool_option(tool, FOLD)) {
		tool_print_text(tool, "--fold");
		c->fold = (struct fold){ .locations = &builder->locations,
					 .events = &builder->samples.events,
					 .event_filter = &builder->event_filter,
					 .counts_samples = option_choice(&tool->options, WEIGHT, 0) };
		builder->sink = (struct stack_sink){ fold_add, &c->fold };
	} else if (tool_option(tool, SCRIPT)) {
		tool_print_text(tool, "--script");
		c->script = (struct script){ &tool->out, &builder->samples.events };
		builder->sink = (struct stack_sink){ script_write, &c->script };
	} else if (tool_option(tool, REPORT)) {
		if (tool_asks_for_records(tool))
			tool_print_records(tool, &stack_kinds[KIND_REPORT]);
		report_init(&c->report, &builder->locations, tool_option(tool, SORT));
		builder->sink = (struct stack_sink){ report_add, &c->report };
	} else {
		tool_print_records(tool, &stack_kinds[KIND_FRAME]);
		builder->sink = (struct stack_sink){ frame_lines_write, &tool->writer };
		builder->resolver.skips_symbols = !frame_lines_show_symbols(&tool->writer);
		return (struct sink){ take_for_frames, c };
	}
	return (struct sink){ take_for_stacks, c };
}

static void read_input(struct ccname *c, const struct sink *sink)
{
	struct tool *tool = &c->tool;
	enum format format = source_open(tool);

	if (format == FORMAT_NONE)
		return;
	if (format == FORMAT_TEXT && tool_option(tool, DUMP)) {
		if (!dump_text(&tool->in, &tool->out))
			diag_warn(&tool->diag, "the text holds no callchain as 'perf report -D' prints them");
		return;
	}
	if (format == FORMAT_TEXT)
		diag_warn(&tool->diag, "the input does not begin with a record line; for the text of 'perf report -D' "
				       "use --dump, and in place of that of 'perf script' give the recording itself");
	source_read(tool, format == FORMAT_TEXT ? FORMAT_LINES : format,
		    &(struct perf_options){ .unused_fields = ~STACK_BUILDER_SAMPLE_FIELDS }, sink);
	if (!c->had_input && tool->diag.status == STATUS_CLEAN)
		diag_warn(&tool->diag,
			  tool_option(tool, DUMP)
				  ? "the input holds no SAMPLE lines, which --dump needs"
				  : "the input holds no samples; Arm SPE data must go through 'spedec --all' first");
}

int main(int argc, char **argv)
{
	struct ccname c = { 0 };
	struct tool *tool = &c.tool;
	struct sink sink;

	tool_start(tool, &spec, argc, argv);
	options_exclusive(&tool->options, BIT(FOLD) | BIT(REPORT) | BIT(SCRIPT) | BIT(DUMP));
	if (tool_option(tool, WEIGHT) && !tool_option(tool, FOLD))
		diag_usage("--weight goes with --fold");
	if (tool_option(tool, SORT) && !tool_option(tool, REPORT))
		diag_usage("--sort goes with --report");
	start_builder(&c);
	sink = choose_layout(&c);
	read_input(&c, &sink);
	stack_builder_flush(&c.builder);
	if (tool_option(tool, FOLD))
		fold_finish(&c.fold, &tool->out, &tool->diag);
	if (tool_option(tool, REPORT))
		report_finish(&c.report, &tool->out, tool->prints_records ? &tool->writer : NULL);
	stack_builder_free(&c.builder);
	if (tool_option(tool, KALLSYMS))
		input_close(&c.kallsyms);
	return tool_finish(tool);
}
