/* perfsplit: perf.data to one line per record. */
#include "cli/source.h"
#include "split/pick.h"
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

static const struct tool_spec spec = {
	.name = "perfsplit",
	.summary = "Turn perf.data into one line per record, in time order.",
	.examples = "  perfsplit -F time,comm,ip <perf.data\n"
		    "  perf record -g -o - -- ./app | perfsplit | ccname --fold\n"
		    "  perfsplit --split cpu --out shards <perf.data\n",
	.options = options,
	.option_count = COUNT_OF(options),
	.formats = "perf|lines",
	.kinds.own = PERF_KINDS,
	.passes_all = true,
};

struct run {
	struct tool tool;
	struct picker events;
	struct name_filter comms;
	struct sink next; /* for the records that pass the filters */
	struct stats stats;
	struct splitter splitter;
	uint64_t aux_stream;
	bool saw_record, saw_sample, saw_aux_stream;
};

static void write_record(void *context, const struct record *r)
{
	writer_put(&((struct run *)context)->tool.writer, r);
}

static void count_record(void *context, const struct record *r)
{
	stats_note(&((struct run *)context)->stats, r);
}

static void split_record(void *context, const struct record *r)
{
	split_take(&((struct run *)context)->splitter, r);
}

static void write_aux(void *context, const struct record *r)
{
	struct run *run = context;
	struct str bytes = record_str(r, AUXDATA_HEX);

	if (perf_kind_of(r) == KIND_AUXDATA && record_number(r, AUXDATA_IDX, 0) == run->aux_stream) {
		output_bytes(&run->tool.out, bytes.data, bytes.len);
		run->saw_aux_stream = true;
	}
}

static void filter_record(void *context, const struct record *r)
{
	struct run *run = context;
	bool kept = filter_keeps(&run->tool.filter, r), picks = tool_option(&run->tool, EVENT);
	struct record copy;

	run->saw_record = true;
	if (r->kind == &perf_kinds[KIND_SAMPLE]) {
		run->saw_sample = true;
		kept &= name_filter_keeps(&run->comms, record_str(r, SAMPLE_COMM));
		r = picks ? picker_choose(&run->events, r, &copy) : r;
	}
	if (!r || !kept || (tool_option(&run->tool, HEADER) && !is_header_kind(perf_kind_of(r))))
		return;
	sink_put(&run->next, r);
	if (picks && r->kind == &perf_kinds[KIND_ATTR])
		picker_note_attr(&run->events, r, &run->next);
}

static void choose_output(struct run *run, struct perf_options *reading)
{
	struct tool *tool = &run->tool;

	run->next = (struct sink){ write_record, run };
	if (tool_option(tool, AUX)) {
		tool_print_text(tool, "--aux");
		run->aux_stream = option_number(&tool->options, AUX, 0);
		run->next.take = write_aux;
		reading->unsorted = true;
	} else if (tool_option(tool, STATS)) {
		if (tool_asks_for_records(tool))
			tool_print_records(tool, &perf_kinds[KIND_STATS]);
		run->next.take = count_record;
		/* Only names, and times from the start, depend on the order. */
		reading->unsorted |= !tool_option(tool, COMM) && !tool->filter.active;
	} else {
		tool_print_records(tool, &perf_kinds[KIND_SAMPLE]);
		reading->unused_fields = ~tool_wants(tool, &perf_kinds[KIND_SAMPLE]);
	}
	if (tool_option(tool, SPLIT)) {
		struct stat input = input_status(tool_file(tool));

		split_init(&run->splitter, (enum split_key)option_choice(&tool->options, SPLIT, 0),
			   tool_option(tool, OUT), &input, &tool->writer, &tool->diag);
		run->next.take = split_record;
	}
}

static void finish_output(struct run *run)
{
	struct tool *tool = &run->tool;

	if (!run->saw_record && !tool->diag.status)
		diag_warn(&tool->diag, "the input holds no records");
	else if (tool->selection.only_subject && !run->saw_sample && !tool_option(tool, STATS) && !tool->diag.status)
		diag_warn(&tool->diag, "the input has no samples; -k or --all makes -F cover other kinds");
	if (tool_option(tool, AUX) && !run->saw_aux_stream)
		diag_warn(&tool->diag, "--aux %s matched nothing", tool_option(tool, AUX));
	if (tool_option(tool, STATS) && tool->prints_records)
		stats_emit(&run->stats, &(struct sink){ write_record, run });
	else if (tool_option(tool, STATS))
		stats_print(&run->stats, &tool->out);
}

int main(int argc, char **argv)
{
	struct run run = { 0 };
	struct tool *tool = &run.tool;
	struct perf_options reading = { 0 };
	enum format format;

	tool_start(tool, &spec, argc, argv);
	options_exclusive(&tool->options, BIT(HEADER) | BIT(STATS) | BIT(AUX) | BIT(SPLIT));
	if (!tool_option(tool, SPLIT) != !tool_option(tool, OUT))
		diag_usage("--split and --out go together");
	picker_init(&run.events, tool_option(tool, EVENT));
	name_filter_init(&run.comms, "comm", tool_option(tool, COMM));
	reading.unsorted = tool_option(tool, UNSORTED);
	reading.header_only = tool_option(tool, HEADER);
	reading.never_spool = tool_option(tool, STREAM);
	choose_output(&run, &reading);

	format = tool_open(tool);
	if (format != FORMAT_NONE) {
		source_read(tool, format, &reading, &(struct sink){ filter_record, &run });
		finish_output(&run);
	}
	if (tool_option(tool, SPLIT)) {
		split_end_data(&run.splitter);
		tool_end_records(tool);
		split_finish(&run.splitter);
	}
	picker_finish(&run.events, &tool->diag);
	name_filter_finish(&run.comms, &tool->diag);
	return tool_finish(tool);
}
