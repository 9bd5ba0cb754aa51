/* spedec: Arm SPE data to one line for each sampled operation. */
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

struct run {
	struct tool tool;
	struct hwtrace trace;
	struct spe_session session;
	struct spe_decoder decoder;
	struct spe_dump dump;
	struct spe_summary summary;
	uint64_t midr;
	bool had_lines; /* of our own, read back */
};

static void take_other(void *context, const struct record *r)
{
	struct run *run = context;

	run->had_lines |= r->kind == &spe_kinds[KIND_SPE] ||
			  (run->tool.prints_records &&
			   (r->kind == &spe_kinds[KIND_SPE_SUMMARY] || r->kind == &common_kinds[KIND_GROUP]));
	if (r->kind != &spe_kinds[KIND_SPE])
		session_note(&run->session, r);
	sink_put(&run->tool.sink, r);
}

static bool is_spe(void *context, struct input *in)
{
	(void)context;
	return hwtrace_recognizes(&spe_format, in);
}

static void read_trace(void *context, struct source *source)
{
	hwtrace_read(source, &((struct run *)context)->trace, (struct sink){ .take = take_other, .context = context });
}

static const struct input_format formats[] = { RECORD_FORMATS(read_trace),
					       { FORMAT_RAW, 1U << FORMAT_RAW, is_spe, read_trace },
					       { 0 } };

static const struct tool_spec spec = {
	.name = "spedec",
	.summary = "Decode Arm SPE from perf.data, perfsplit's lines or raw bytes: a line per sampled operation.",
	.examples = "  spedec --op load -F total_lat,pc,source_name <perf.data | sort -rn | head\n"
		    "  spedec --op branch --by pc --rate 'events & MISPRED' <perf.data | head\n"
		    "  spedec --all --min-lat 100 <perf.data | ccname --by va_sym,sym\n",
	.options = options,
	.option_count = COUNT_OF(options),
	.sections = { { PACKETS, "Output" }, { OP, "Filters" }, { MIDR, "Input" } },
	.formats = formats,
	.kinds = { .own = SPE_KINDS, .others = { PERF_KINDS } },
};

static void require_events(struct run *run, const char *given)
{
	struct filter *filter = &run->tool.filter;
	struct buffer expression = { 0 };

	for (struct str list = str_of(given); list.len || !expression.len;) {
		size_t word = option_take_word("events", &list, event_words, EVENT_WORD_COUNT);

		/* --where must see every line, to warn of a key that none has. */
		run->decoder.required_events |= filter->expression.given ? 0 : event_of_word(word);
		/* That bit has a name only on some cores. */
		if (event_of_word(word) == BIT(LATE_PREFETCH_BIT))
			expression_add(&expression, " && ", "(events == %s || events == %s)",
				       event_words[LATE_PREFETCH_BIT].text, event_words[EVENT_WORD_COUNT - 1].text);
		else
			expression_add(&expression, " && ", "events == %s", event_words[word].text);
	}
	run->decoder.filter = filter;
	filter_add(filter, "events", given, &spe_kinds[KIND_SPE], expression);
}

static void read_options(struct run *run)
{
	const struct options *given = &run->tool.options;
	const struct kind *spe = &spe_kinds[KIND_SPE];
	struct filter *filter = &run->tool.filter;
	struct buffer expression = { 0 };

	for (size_t i = SUMMARY; i <= MIN_LAT; i++)
		options_exclusive(given, BIT(PACKETS) | BIT(i));
	filter_add_words(filter, "op", given->values[OP], spe, SPE_OP);
	filter_add_words(filter, "flags", given->values[FLAGS], spe, SPE_FLAGS);
	if (given->values[EVENTS])
		require_events(run, given->values[EVENTS]);
	if (given->values[MIN_LAT]) {
		expression_add(&expression, "", "total_lat >= %" PRIu64, option_number(given, MIN_LAT, 0));
		filter_add(filter, "min-lat", given->values[MIN_LAT], spe, expression);
	}
	if (given->values[MIDR]) {
		run->midr = midr_from_option(given->values[MIDR]);
		run->session.forced_midr = &run->midr;
	}
}

static void choose_output(struct run *run)
{
	struct tool *tool = &run->tool;
	bool summarizes = tool_option(tool, SUMMARY);

	run->session.diag = &tool->diag;
	if (tool_option(tool, PACKETS)) {
		hwtrace_print_dump(tool, "--packets");
		run->dump.out = &tool->out;
		run->dump.session = &run->session;
		hwtrace_init(&run->trace, &spe_format, &spe_packet_dumper, &run->dump, &tool->diag);
		run->trace.filter = &tool->filter;
		return;
	}
	if (!summarizes || tool_asks_for_records(tool))
		tool_print_records(tool, &spe_kinds[summarizes ? KIND_SPE_SUMMARY : KIND_SPE]);
	if (summarizes)
		tool_sum_up(tool, "--summary", &spe_kinds[KIND_SPE],
			    spe_summary_start(&run->summary, tool_rows(tool), &tool->out, &tool->diag));
	spe_decoder_init(&run->decoder, &run->trace, &run->session, &tool->sink);
	hwtrace_init(&run->trace, &spe_format, &spe_record_decoder, &run->decoder, &tool->diag);
}

int main(int argc, char **argv)
{
	struct run *run = mem_zeroed(1, sizeof *run);
	struct tool *tool = &run->tool;
	int status;

	tool_start(tool, &spec, argc, argv);
	read_options(run);
	choose_output(run);
	source_read_path(tool, tool_file(tool), run);
	if (tool_option(tool, PACKETS) ? !run->trace.had_bytes : !run->decoder.has_records && !run->had_lines)
		hwtrace_warn_empty(&run->trace, tool_option(tool, PACKETS) ? "Arm SPE packets" : "Arm SPE records");
	session_finish(&run->session);
	status = tool_finish(tool);
	free(run);
	return status;
}
