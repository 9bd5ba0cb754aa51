/* perfsplit: perf.data to one line per record. */
#include "cli/record_source.h"
#include "split/pick.h"
#include "split/sample_arguments.h"
#include "split/split.h"
#include "split/stats.h"

enum { EVENT, COMM, UNSORTED, HEADER, STATS, AUX, SPLIT, OUT, STREAM };

static const struct option_spec options[] = {
	[EVENT] = { "event", 'e', "NAME,...", "keep samples of these events; shell patterns work" },
	[COMM] = { "comm", 0, "NAME,...", "keep samples of threads with these names" },
	[UNSORTED] = { "unsorted", 0, NULL, "file order, not time order" },
	[HEADER] = { "header", 0, NULL, "only what the header says" },
	[STATS] = { "stats", 0, NULL, "count the records of each kind" },
	[AUX] = { "aux", 0, "IDX", "write the bare bytes of one hardware trace stream" },
	[SPLIT] = { "split", 0, "cpu|pid|event", "write a complete file of lines for each value ..." },
	[OUT] = { "out", 0, "DIR", "... into this directory" },
	[STREAM] = { "stream", 0, NULL, "never spool a piped file; header features come last" },
};

struct run {
	struct tool tool;
	struct perf_options reading;
	struct picker events;
	struct sample_arguments arguments;
	struct stats stats;
	struct splitter splitter;
	uint64_t aux_stream;
	bool saw_record, saw_sample, saw_aux_stream;
};

static void write_aux(void *context, const struct record *r)
{
	struct run *run = context;
	struct str bytes = record_str(r, AUXDATA_HEX);

	if (perf_kind_of(r) == KIND_AUXDATA && record_number(r, AUXDATA_IDX, 0) == run->aux_stream) {
		output_bytes(&run->tool.out, bytes.data, bytes.len);
		run->saw_aux_stream = true;
	}
}

/* Both the filter and --event see every sample, so that a warning blames only one that matches nothing by itself. */
static void take_record(void *context, const struct record *line)
{
	struct run *run = context;
	struct tool *tool = &run->tool;
	const struct record *r =
		UNLIKELY(run->arguments.keys.count) ? sample_arguments_add(&run->arguments, line) : line;
	bool is_kept = filter_keeps(&tool->filter, r), picks = tool_option(tool, EVENT);
	struct record copy;

	/* A filter does not change the lines that it keeps. */
	r = tool->selection.chosen.count || tool->grouping ? r : line;
	run->saw_record = true;
	if (r->kind == &perf_kinds[KIND_SAMPLE]) {
		/* The formats have come by now. */
		if (UNLIKELY(!run->saw_sample) && !line->extra_count)
			key_set_check_guesses(&tool->keys);
		run->saw_sample = true;
		r = picks ? picker_choose(&run->events, r, &copy) : r;
	}
	if (!r || !is_kept || (tool_option(tool, HEADER) && !is_header_kind(perf_kind_of(r))))
		return;
	sink_put(&tool->kept, r);
	if (picks && r->kind == &perf_kinds[KIND_ATTR])
		picker_note_attr(&run->events, r, &tool->kept);
}

static void read_recording(void *context, struct source *source)
{
	struct run *run = context;
	struct tool *tool = &run->tool;

	source_read_records(source, &run->reading, &(struct sink){ .take = take_record, .context = run });
	if (!run->saw_record && !tool->diag.status)
		diag_warn(&tool->diag, "the input holds no records");
	else if (tool->grouping ? !tool->summed.named.count && !run->saw_sample && !tool->diag.status
				: tool->selection.only_subject && !run->saw_sample && !tool_option(tool, STATS) &&
					  !tool->diag.status)
		diag_warn(&tool->diag, "the input has no samples; %s other kinds",
			  tool->grouping ? "-k groups" : "-k or --all makes -F cover");
	if (tool_option(tool, AUX) && !run->saw_aux_stream)
		diag_warn(&tool->diag, "--aux %s matched nothing", tool_option(tool, AUX));
}

static const struct input_format formats[] = { RECORD_FORMATS(read_recording), { 0 } };

static const struct tool_spec spec = {
	.name = "perfsplit",
	.summary = "Turn perf.data into one line per record, in time order.",
	.examples = "  perfsplit -F time,comm,ip <perf.data\n"
		    "  perf record -g -o - -- ./app | perfsplit | ccname --fold\n"
		    "  perfsplit --split cpu --out shards <perf.data\n",
	.options = options,
	.option_count = COUNT_OF(options),
	.sections = { { EVENT, "Filters" }, { UNSORTED, "Output" }, { STREAM, "Input" } },
	.formats = formats,
	.kinds.own = PERF_KINDS,
	.passes_all = true,
};

/*
 * A filter's warning tells of the samples, a damaged one is UNKNOWN, and a trace buffer has the time of the record
 * before it.
 */
static bool needs_samples(const struct tool *tool)
{
	static const enum perf_kind kinds[] = { KIND_SAMPLE, KIND_UNKNOWN, KIND_AUXTRACE, KIND_AUXDATA };
	const struct selection *selection = tool->grouping ? &tool->summed : &tool->selection;
	bool needs = filter_is_active(&tool->filter) || tool_option(tool, EVENT) || tool_option(tool, SPLIT);

	FOR_EACH (kind, kinds, COUNT_OF(kinds))
		needs |= selection_has(selection, &perf_kinds[*kind]);
	return needs;
}

static void choose_output(struct run *run)
{
	struct tool *tool = &run->tool;

	if (tool_option(tool, AUX)) {
		tool_print_text(tool, "--aux");
		run->aux_stream = option_number(&tool->options, AUX, 0);
		tool_sum_up(tool, "--aux", NULL, (struct sink){ .take = write_aux, .context = run });
		run->reading.unsorted = true;
	} else if (tool_option(tool, STATS)) {
		if (tool_asks_for_records(tool))
			tool_print_records(tool, &perf_kinds[KIND_STATS]);
		tool_sum_up(tool, "--stats", NULL, stats_start(&run->stats, tool_rows(tool), &tool->out));
		/* Only names, and times from the start, depend on the order. */
		run->reading.unsorted |= !filter_is_active(&tool->filter);
	} else {
		tool_print_records(tool, &perf_kinds[KIND_SAMPLE]);
		run->reading.unused_fields = ~tool_wants(tool, &perf_kinds[KIND_SAMPLE]);
		run->reading.skips_samples = !needs_samples(tool);
	}
	if (tool_option(tool, SPLIT)) {
		struct stat input = input_status(tool_file(tool));

		tool_sum_up(tool, "--split", NULL,
			    (struct sink){ .take = split_take, .context = &run->splitter, .finish = split_end_data });
		split_init(&run->splitter, (enum split_key)option_choice(&tool->options, SPLIT, 0),
			   tool_option(tool, OUT), &input, &tool->writer, &tool->diag);
	}
}

int main(int argc, char **argv)
{
	struct run run = { 0 };
	struct tool *tool = &run.tool;

	tool_start(tool, &spec, argc, argv);
	options_exclusive(&tool->options, BIT(HEADER) | BIT(STATS) | BIT(AUX) | BIT(SPLIT));
	if (!tool_option(tool, SPLIT) != !tool_option(tool, OUT))
		diag_usage("--split and --out go together");
	picker_init(&run.events, tool_option(tool, EVENT));
	filter_add_comms(&tool->filter, tool_option(tool, COMM));
	tool->event_keys.named_events = tool_option(tool, EVENT);
	tool->event_keys.kinds[0] = &perf_kinds[KIND_SAMPLE];
	run.reading = (struct perf_options){ .unsorted = tool_option(tool, UNSORTED),
					     .header_only = tool_option(tool, HEADER),
					     .never_spool = tool_option(tool, STREAM) };
	choose_output(&run);
	sample_arguments_init(&run.arguments, &tool->keys, &tool->diag);

	source_read_path(tool, tool_file(tool), &run);
	if (tool_option(tool, SPLIT)) {
		tool_end_records(tool);
		split_finish(&run.splitter);
	}
	picker_finish(&run.events, &tool->diag);
	sample_arguments_free(&run.arguments);
	return tool_finish(tool);
}
