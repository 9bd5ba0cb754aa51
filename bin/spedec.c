/* spedec: Arm SPE data to one line for each sampled operation. */
#include "cli/source.h"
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
	uint64_t events; /* of the operation at hand, for --events */
	uint64_t midr;
	bool summarizes, had_records;
};

static void take_operation(void *context, const struct record *r, uint64_t events)
{
	struct run *run = context;

	run->had_records = true;
	run->events = events;
	if (!run->summarizes)
		tool_emit(&run->tool, r);
	else if (filter_keeps(&run->tool.filter, r))
		spe_summary_add(&run->summary, r, events);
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
	bool needs_events = run->summarizes || tool_option(&run->tool, EVENTS);

	if (r->kind == &spe_kinds[KIND_SPE]) {
		take_operation(run, r, needs_events ? events_of_list(record_str(r, SPE_EVENTS)) : 0);
		return;
	}
	run->had_records |= r->kind == &spe_kinds[KIND_SPE_SUMMARY] && run->tool.prints_records;
	session_note(&run->session, r);
	tool_emit(&run->tool, r);
}

static void require_events(struct condition *condition, const uint64_t *events)
{
	struct str list = str_of(condition->text);

	condition->number = events;
	do
		condition->bits |= event_of_word(condition_take_word(condition, &list, event_words, EVENT_WORD_COUNT));
	while (list.len);
}

static void read_options(struct run *run)
{
	const struct options *given = &run->tool.options;
	struct filter *filter = &run->tool.filter;
	struct condition *condition;

	for (size_t i = SUMMARY; i <= MIN_LAT; i++)
		options_exclusive(given, BIT(PACKETS) | BIT(i));
	run->summarizes = given->values[SUMMARY];
	filter->subject = &spe_kinds[KIND_SPE];
	filter_add_words(filter, SPE_OP, "op", given->values[OP]);
	filter_add_words(filter, SPE_FLAGS, "flags", given->values[FLAGS]);
	if ((condition = filter_add(filter, SPE_EVENTS, "events", given->values[EVENTS])))
		require_events(condition, &run->events);
	if ((condition = filter_add(filter, SPE_TOTAL_LAT, "min-lat", given->values[MIN_LAT]))) {
		*ARRAY_ADD(&condition->ranges) = (struct range){ option_number(given, MIN_LAT, 0), UINT64_MAX };
		condition->if_absent = 0;
	}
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
		hwtrace_print_dump(tool, "--packets");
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
		run->decoder.take = tool->filter.active || run->summarizes ? take_operation : write_operation;
		run->decoder.context = run;
		run->decoder.is_for_lines = run->decoder.take == write_operation && writer_writes_lines(&tool->writer);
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
	hwtrace_read(tool, tool_open(tool), false, &run->trace, &(struct sink){ take_other, run });
	if (tool_option(tool, PACKETS) ? !run->trace.had_bytes : !run->had_records)
		hwtrace_warn_empty(&run->trace, tool_option(tool, PACKETS) ? "Arm SPE packets" : "Arm SPE records");
	if (tool->prints_records)
		spe_summary_rows(&run->summary, &(struct sink){ hwtrace_emit, tool });
	else
		spe_summary_print(&run->summary, &tool->out);
	spe_summary_free(&run->summary);
	session_finish(&run->session);
	status = tool_finish(tool);
	free(run);
	return status;
}
