/* spedec: Arm SPE data to one line for each sampled operation. */
#include "cli/source.h"
#include "hwtrace/choice.h"
#include "hwtrace/source.h"
#include "hwtrace/spe/decoder.h"
#include "hwtrace/spe/dump.h"
#include "hwtrace/spe/summary.h"
#include "hwtrace/spe/sync.h"

enum { PACKETS, SUMMARY, OP, FLAGS, EVENTS, MIN_LAT, MIDR };

static const struct option_spec options[] = {
	[PACKETS] = { "packets", 0, NULL, "print every packet, as perf report -D does" },
	[SUMMARY] = { "summary", 0, NULL, "counts, miss rates and latencies by operation and data source" },
	[OP] = { "op", 0, "OP,...", "keep these operations: load, store, branch, other" },
	[FLAGS] = { "flags", 0, "FLAG,...", "keep operations with all these flags, such as GCS or AT" },
	[EVENTS] = { "events", 0, "EVENT,...", "keep operations with all these events, such as LLC-REFILL" },
	[MIN_LAT] = { "min-lat", 0, "CYCLES", "keep operations whose total latency is at least this" },
	[MIDR] = { "midr", 0, "MIDR", "the CPU of a raw stream, as 0x410fd0c0 or neoverse-n1" },
};

static const struct tool_spec spec = {
	.name = "spedec",
	.summary = "Decode Arm SPE from perf.data, perfsplit's lines or raw bytes: a line per sampled operation.",
	.examples = "  spedec --op load -F total_lat,pc,source_name <perf.data | sort -rn | head\n"
		    "  spedec --events MISPRED -F pc <perf.data | sort | uniq -c | sort -rn | head\n"
		    "  spedec --all <perf.data | ccname --report\n",
	.options = options,
	.option_count = COUNT_OF(options),
	.formats = "perf|lines|raw",
	.kinds = { .own = SPE_KINDS, .others = { PERF_KINDS } },
};

struct run {
	struct tool tool;
	struct hwtrace trace;
	struct spe_session session;
	struct spe_decoder decoder;
	struct spe_dump dump;
	struct spe_summary summary;
	struct choice op, flags, events, min_lat;
	uint64_t least_latency, midr;
	bool filters, summarizes, had_records;
};

static bool is_kept(struct run *run, const struct record *r, uint64_t events)
{
	/* Every filter is tried, so that a warning blames only one that matches nothing by itself. */
	bool kept = choice_keeps_number(&run->op, record_number(r, SPE_OP, OP_COUNT));

	kept &= choice_keeps_flags(&run->flags, record_number(r, SPE_FLAGS, 0));
	kept &= choice_keeps_flags(&run->events, events);
	kept &= choice_keeps(&run->min_lat, record_number(r, SPE_TOTAL_LAT, 0) >= run->least_latency);
	return filter_keeps(&run->tool.filter, r) && kept;
}

static void take_operation(void *context, const struct record *r, uint64_t events)
{
	struct run *run = context;

	run->had_records = true;
	if (run->filters && !is_kept(run, r, events))
		return;
	if (run->summarizes)
		spe_summary_add(&run->summary, r, events);
	else
		tool_emit(&run->tool, r);
}

/* The short way, with no filter and no summary. */
static void write_operation(void *context, const struct record *r, uint64_t events)
{
	struct run *run = context;

	(void)events;
	run->had_records = true;
	writer_put(&run->tool.writer, r);
}

static void take_other(void *context, const struct record *r)
{
	struct run *run = context;
	bool needs_events = run->summarizes || run->events.text;

	if (r->kind == &spe_kinds[KIND_SPE]) {
		take_operation(run, r, needs_events ? events_of_list(record_span(r, SPE_EVENTS)) : 0);
		return;
	}
	run->had_records |= r->kind == &spe_kinds[KIND_SPE_SUMMARY] && run->tool.prints_records;
	session_note(&run->session, r);
	tool_emit(&run->tool, r);
}

static void read_options(struct run *run)
{
	const struct options *given = &run->tool.options;

	run->filters = run->tool.filter.active;
	for (size_t i = SUMMARY; i <= MIN_LAT; i++) {
		options_exclusive(given, BIT(PACKETS) | BIT(i));
		run->filters |= i != SUMMARY && given->values[i];
	}
	run->summarizes = given->values[SUMMARY];
	run->op = choice_parse(given, OP, op_words, OP_COUNT, 0);
	run->flags = choice_parse(given, FLAGS, op_flag_words, OP_FLAG_COUNT, 0);
	run->events = choice_parse(given, EVENTS, event_words, EVENT_WORD_COUNT, LATE_PREFETCH_BIT);
	run->min_lat = (struct choice){ .option = options[MIN_LAT].name, .text = given->values[MIN_LAT] };
	run->least_latency = option_number(given, MIN_LAT, 0);
	if (given->values[MIDR]) {
		run->midr = midr_from_option(given->values[MIDR]);
		run->session.forced_midr = &run->midr;
	}
}

static void choose_output(struct run *run)
{
	struct tool *tool = &run->tool;

	run->session.diag = &tool->diag;
	if (tool_option(tool, PACKETS)) {
		tool_print_text(tool, "--packets");
		run->dump.out = &tool->out;
		run->dump.session = &run->session;
		run->trace = (struct hwtrace){ .decoder = &spe_packet_dumper,
					       .context = &run->dump,
					       .filter = &tool->filter };
	} else {
		if (!run->summarizes || tool_asks_for_records(tool))
			tool_print_records(tool, &spe_kinds[run->summarizes ? KIND_SPE_SUMMARY : KIND_SPE]);
		run->decoder.trace = &run->trace;
		run->decoder.session = &run->session;
		run->decoder.take = run->filters || run->summarizes ? take_operation : write_operation;
		run->decoder.context = run;
		run->trace = (struct hwtrace){ .decoder = &spe_record_decoder, .context = &run->decoder };
	}
	run->trace.format = &spe_format;
	run->trace.diag = &tool->diag;
}

int main(int argc, char **argv)
{
	struct run *run = mem_zeroed(1, sizeof *run);
	struct tool *tool = &run->tool;
	int status;

	tool_start(tool, &spec, argc, argv);
	read_options(run);
	choose_output(run);
	hwtrace_read(tool, source_open(tool), false, &run->trace, &(struct sink){ take_other, run });
	if (tool_option(tool, PACKETS) ? !run->trace.had_bytes : !run->had_records)
		hwtrace_warn_empty(&run->trace, tool_option(tool, PACKETS) ? "Arm SPE packets" : "Arm SPE records");
	if (tool->prints_records)
		spe_summary_rows(&run->summary, &(struct sink){ hwtrace_emit, tool });
	else
		spe_summary_print(&run->summary, &tool->out);
	spe_summary_free(&run->summary);
	session_finish(&run->session);
	choice_finish(&run->op, &tool->diag);
	choice_finish(&run->flags, &tool->diag);
	choice_finish(&run->events, &tool->diag);
	choice_finish(&run->min_lat, &tool->diag);
	status = tool_finish(tool);
	free(run);
	return status;
}
