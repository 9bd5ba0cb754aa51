/* pttdec: HiSilicon PTT traces and PCIe error logs to one line for each TLP. */
#include "hwtrace/ptt/entries.h"
#include "hwtrace/ptt/log/reader.h"
#include "hwtrace/ptt/match.h"
#include "hwtrace/ptt/summary.h"
#include "hwtrace/source.h"
#include "line/value_parse.h"

enum { DUMP, SUMMARY, MATCH, UNANSWERED, TLP, GROUP, REQUESTER, FLIT, FORMAT, PATTERN };

static const struct option_spec options[] = {
	[DUMP] = { "dump", 0, NULL, "print every word, as perf report -D does" },
	[SUMMARY] = { "summary", 0, NULL, "counts and bytes by requester and type" },
	[MATCH] = { "match", 0, NULL, "give each completion its request: request, distance, request_KEY" },
	[UNANSWERED] = { "unanswered", 0, NULL, "only the requests that never got their last completion" },
	[TLP] = { "tlp", 0, "NAME,...", "keep these types, such as MWr or CplD" },
	[GROUP] = { "group", 0, "GROUP,...", "keep these groups: MRD, MWR, MSG, ATOM, IO, CFG, CPL, DMWR, UNKNOWN" },
	[REQUESTER] = { "requester", 0, "ID,...", "keep these requesters, such as 01:00.0" },
	[FLIT] = { "flit", 0, NULL, "read a log's headers as flit mode, even if it does not say so" },
	[FORMAT] = { "format", 0, "4dw|8dw", "the size of raw entries" },
	[PATTERN] = { "pattern", 0, "0|1", "the data pattern of raw entries" },
};

struct run {
	struct tool tool;
	struct hwtrace trace;
	struct ptt_reader reader;
	struct matcher matcher;
	struct ptt_summary summary;
	struct sink errors; /* of AER records */
	uint64_t derived;   /* the fields on request that some option names */
	bool is_plain;	    /* TLPs go to the tool's sink as they are */
	bool matches, had_records, had_tlps, is_log;
};

/* Adds the keys on request. A whole line does not show them, as a filter does not change the lines that it keeps. */
static void pass_on(struct run *run, struct record *r, struct record *request)
{
	struct tool *tool = &run->tool;
	const struct extra *extras = r->extras;
	size_t extra_count = r->extra_count;
	uint64_t present = r->present;

	if (run->derived)
		tlp_derive(r, run->derived);
	if (request)
		matcher_attach(&run->matcher, request, r);
	if (!filter_keeps(&tool->filter, r))
		return;
	if (!tool->grouping && !tool->selection.chosen.count) {
		r->present = present;
		r->extras = extras;
		r->extra_count = extra_count;
	}
	sink_put(&tool->kept, r);
}

static void take_unanswered(void *run, struct record *request)
{
	pass_on(run, request, NULL);
}

static void take_tlp(void *context, struct record *r)
{
	struct run *run = context;
	struct record *request = NULL;

	run->had_tlps = true;
	if (UNLIKELY(run->reader.is_interrupted)) {
		matcher_note_gap(&run->matcher);
		run->reader.is_interrupted = false;
	}
	if (run->matches)
		request = matcher_note(&run->matcher, r);
	if (run->is_plain)
		sink_put(&run->tool.sink, r);
	else if (!run->matcher.take_unanswered)
		pass_on(run, r, request);
}

static void take_other(void *context, const struct record *r)
{
	struct run *run = context;

	if (r->kind == &ptt_kinds[KIND_TLP] && !tool_option(&run->tool, DUMP)) {
		struct record copy = *r;

		take_tlp(run, &copy);
		return;
	}
	run->had_records |= run->tool.prints_records &&
			    (r->kind == &ptt_kinds[KIND_TLP_SUMMARY] || r->kind == &common_kinds[KIND_GROUP]);
	run->had_records |= r->kind == &ptt_kinds[KIND_AER];
	ptt_reader_note(&run->reader, r);
	sink_put(&run->tool.sink, r);
}

/* A hole that is too long to keep is also too long for raw entries to be recognised. */
static bool is_log(void *context, struct input *in)
{
	return !((struct run *)context)->reader.forced_size && is_log_after_hole(in, SNIFF_MAX);
}

static bool is_ptt(void *context, struct input *in)
{
	return ((struct run *)context)->reader.forced_size || hwtrace_recognizes(&ptt_format, in);
}

/* Whether -k names AER, for lines or for groups. */
static bool names_errors(const struct tool *tool)
{
	const struct selection *selection = tool->grouping ? &tool->summed : &tool->selection;

	return selection->named.count && selection_has(selection, &ptt_kinds[KIND_AER]);
}

static void read_log(void *context, struct source *source)
{
	struct run *run = context;

	run->is_log = !tool_option(&run->tool, DUMP);
	if (run->is_log)
		ptt_log_read(&source->in,
			     (struct log_options){ .take = take_tlp,
						   .context = run,
						   .errors = names_errors(&run->tool) ? &run->errors : NULL,
						   .is_flit = tool_option(&run->tool, FLIT) });
}

static void read_trace(void *context, struct source *source)
{
	hwtrace_read(source, &((struct run *)context)->trace, (struct sink){ .take = take_other, .context = context });
}

static const struct input_format formats[] = {
	{ FORMAT_TEXT, 1U << FORMAT_TEXT, NULL, read_log },
	{ FORMAT_TEXT, 1U << FORMAT_RAW, is_log, read_log },
	{ FORMAT_RAW, 1U << FORMAT_RAW, is_ptt, read_trace },
	RECORD_FORMATS(read_trace),
	{ 0 },
};

static const struct tool_spec spec = {
	.name = "pttdec",
	.summary = "Decode PCIe TLP headers from HiSilicon PTT traces, kernel logs or lspci -vv: a line per TLP.",
	.examples = "  dmesg | pttdec -k AER,TLP\n"
		    "  echo 60000001 0100000f 000000ff ffffe000 | pttdec\n"
		    "  pttdec --match -w 'status != SC' -F status,request_tlp,request_address <perf.data\n",
	.options = options,
	.option_count = COUNT_OF(options),
	.sections = { { DUMP, "Output" }, { UNANSWERED, "Filters" }, { FLIT, "Input" } },
	.formats = formats,
	.kinds = { .own = { ptt_kinds, PTT_KIND_COUNT }, .others = { PERF_KINDS } },
};

static void choose_requesters(struct filter *filter, const char *given)
{
	struct buffer expression = { 0 };

	for (struct str list = str_of(given); list.len || !expression.len;) {
		struct str name = str_trim(str_split(&list, ','));
		uint64_t id;

		if (!parse_pci_address(name, &id))
			diag_usage("--requester takes bus:device.function in hex, not '%.*s'", STR_ARGS(name));
		expression_add(&expression, " || ", "requester == %" PRIu64, id);
	}
	filter_add(filter, "requester", given, &ptt_kinds[KIND_TLP], expression);
}

static void read_options(struct run *run)
{
	const struct options *given = &run->tool.options;
	struct filter *filter = &run->tool.filter;

	for (size_t i = SUMMARY; i <= FLIT; i++)
		options_exclusive(given, BIT(DUMP) | BIT(i));
	run->matches = given->values[MATCH] || given->values[UNANSWERED];
	filter_add_words(filter, "tlp", given->values[TLP], &ptt_kinds[KIND_TLP], TLP_NAME);
	filter_add_words(filter, "group", given->values[GROUP], &ptt_kinds[KIND_TLP], TLP_GROUP);
	if (given->values[REQUESTER])
		choose_requesters(filter, given->values[REQUESTER]);
	run->reader.forced_size = ENTRY_4DW * (size_t)(option_choice(given, FORMAT, -1) + 1);
	run->reader.forced_pattern = option_choice(given, PATTERN, PATTERN_UNSET);
}

/* Works out what the keys on request and the pairing need of each TLP. */
static void choose_fields(struct run *run, bool summarizes)
{
	struct tool *tool = &run->tool;
	const struct kind *kind = &ptt_kinds[KIND_TLP];
	uint64_t wanted = summarizes ? key_set_fields(&tool->keys, kind, KEY_TESTED) : tool_wants(tool, kind);

	run->matcher.diag = &tool->diag;
	run->matcher.take_unanswered = tool_option(tool, UNANSWERED) ? take_unanswered : NULL;
	run->matcher.context = run;
	matcher_start(&run->matcher, &tool->keys);
	run->derived = wanted & kind->on_request;
	run->reader.store.wanted = wanted | run->matcher.fields | (run->matches ? BIT(TLP_EXTRA) : 0);
	run->is_plain = !run->matcher.saves_requests && !run->derived;
	run->errors = (struct sink){ .take = take_other, .context = run };
}

static void choose_output(struct run *run)
{
	struct tool *tool = &run->tool;
	struct ptt_reader *reader = &run->reader;
	bool summarizes = tool_option(tool, SUMMARY);

	hwtrace_init(&run->trace, &ptt_format, &ptt_entry_reader, reader, &tool->diag);
	reader->trace = &run->trace;
	if (tool_option(tool, DUMP)) {
		hwtrace_print_dump(tool, "--dump");
		run->trace.filter = &tool->filter;
		reader->dump = &tool->out;
		return;
	}
	if (!summarizes || tool_asks_for_records(tool))
		tool_print_records(tool, &ptt_kinds[summarizes ? KIND_TLP_SUMMARY : KIND_TLP]);
	if (summarizes)
		tool_sum_up(tool, "--summary", &ptt_kinds[KIND_TLP],
			    ptt_summary_start(&run->summary, tool_rows(tool), &tool->out, &tool->diag));
	choose_fields(run, summarizes);
	reader->context = run;
	reader->take = take_tlp;
}

static void warn_of_idle_options(struct run *run)
{
	struct tool *tool = &run->tool;

	if (run->had_tlps && run->matcher.saves_requests && !run->matches)
		diag_warn(&tool->diag, "the keys that begin with " REQUEST_PREFIX " need --match");
	if (tool_option(tool, FLIT) && !run->is_log)
		diag_warn(&tool->diag, "--flit applies only to logs");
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
	ptt_reader_finish(&run->reader);
	matcher_finish(&run->matcher);
	warn_of_idle_options(run);
	if (tool_option(tool, DUMP) ? !run->trace.had_bytes : !run->had_tlps && !run->had_records)
		hwtrace_warn_empty(&run->trace, run->is_log ? "TLP headers" : "HiSilicon PTT entries");
	status = tool_finish(tool);
	free(run);
	return status;
}
