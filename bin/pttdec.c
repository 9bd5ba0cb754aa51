/* pttdec: HiSilicon PTT traces and PCIe error logs to one line for each TLP. */
#include "cli/source.h"
#include "hwtrace/ptt/dump.h"
#include "hwtrace/ptt/log/reader.h"
#include "hwtrace/ptt/log/stamp.h"
#include "hwtrace/ptt/match.h"
#include "hwtrace/ptt/summary.h"
#include "hwtrace/source.h"

enum { DUMP, SUMMARY, MATCH, TLP, GROUP, REQUESTER, FORMAT, PATTERN };

static const struct option_spec options[] = {
	[DUMP] = { "dump", 0, NULL, "print every word, as perf report -D does" },
	[SUMMARY] = { "summary", 0, NULL, "counts and bytes by requester and type" },
	[MATCH] = { "match", 0, NULL, "add to each completion the index of its request" },
	[TLP] = { "tlp", 0, "NAME,...", "keep these types, such as MWr or CplD" },
	[GROUP] = { "group", 0, "GROUP,...", "keep these groups: MRD MWR MSG ATOM IO CFG CPL DMWR UNKNOWN" },
	[REQUESTER] = { "requester", 0, "ID,...", "keep these requesters, such as 01:00.0" },
	[FORMAT] = { "format", 0, "4dw|8dw", "the size of raw entries" },
	[PATTERN] = { "pattern", 0, "0|1", "the data pattern of raw entries" },
};

static const struct tool_spec spec = {
	.name = "pttdec",
	.summary = "Decode PCIe TLP headers from HiSilicon PTT traces, kernel logs or lspci -vv: a line per TLP.",
	.examples = "  dmesg | pttdec\n"
		    "  echo 60000001 0100000f 000000ff ffffe000 | pttdec\n"
		    "  pttdec --match --group CPL -F index,request,status <perf.data\n",
	.options = options,
	.option_count = COUNT_OF(options),
	.formats = "perf|lines|raw|text",
	.kinds = { .own = { ptt_kinds, PTT_KIND_COUNT }, .others = { PERF_KINDS } },
};

struct run {
	struct tool tool;
	struct hwtrace trace;
	struct ptt_reader reader;
	struct tlp_store store;
	struct matcher matcher;
	struct ptt_summary summary;
	bool matches, summarizes, had_records;
};

static void take_tlp(void *context, struct record *r)
{
	struct run *run = context;

	run->had_records = true;
	if (run->matches)
		matcher_note(&run->matcher, r);
	if (!run->summarizes)
		tool_emit(&run->tool, r);
	else if (filter_keeps(&run->tool.filter, r) && !ptt_summary_add(&run->summary, r))
		diag_damage(&run->tool.diag, NO_OFFSET, "a TLP is left out, as the sum of lengths would overflow");
}

static void take_entry(void *context, const struct ptt_entry *entry)
{
	struct run *run = context;
	struct record r;

	record_start(&r, &ptt_kinds[KIND_TLP]);
	ptt_entry_describe(entry, &run->store, &r);
	take_tlp(run, &r);
}

static void take_other(void *context, const struct record *r)
{
	struct run *run = context;

	if (r->kind == &ptt_kinds[KIND_TLP] && !tool_option(&run->tool, DUMP)) {
		struct record copy = *r;

		take_tlp(run, &copy);
		return;
	}
	run->had_records |= r->kind == &ptt_kinds[KIND_TLP_SUMMARY] && run->tool.prints_records;
	ptt_reader_note(&run->reader, r);
	tool_emit(&run->tool, r);
}

static void forget_requests(void *context)
{
	matcher_forget(&((struct run *)context)->matcher);
}

static void choose_requesters(struct condition *condition)
{
	struct str list = str_of(condition->text);

	do {
		struct str name = str_trim(str_split(&list, ','));
		uint64_t id;

		if (!parse_device(name, &id))
			diag_usage("--requester takes bus:device.function in hex, not '%.*s'", STR_ARGS(name));
		*ARRAY_ADD(&condition->ranges) = (struct range){ id, id };
	} while (list.len);
}

static void read_options(struct run *run)
{
	const struct options *given = &run->tool.options;
	struct filter *filter = &run->tool.filter;

	for (size_t i = SUMMARY; i <= REQUESTER; i++)
		options_exclusive(given, BIT(DUMP) | BIT(i));
	run->summarizes = given->values[SUMMARY];
	run->matches = given->values[MATCH];
	filter->subject = &ptt_kinds[KIND_TLP];
	filter_add_words(filter, TLP_NAME, "tlp", given->values[TLP]);
	filter_add_words(filter, TLP_GROUP, "group", given->values[GROUP]);
	if (given->values[REQUESTER])
		choose_requesters(filter_add(filter, TLP_REQUESTER, "requester", given->values[REQUESTER]));
	run->reader.forced_size = ENTRY_4DW * (size_t)(option_choice(given, FORMAT, -1) + 1);
	run->reader.forced_pattern = option_choice(given, PATTERN, PATTERN_UNSET);
}

static void choose_output(struct run *run)
{
	struct tool *tool = &run->tool;
	struct ptt_reader *reader = &run->reader;

	run->trace = (struct hwtrace){
		.format = &ptt_format, .decoder = &ptt_entry_reader, .context = reader, .diag = &tool->diag
	};
	reader->trace = &run->trace;
	if (tool_option(tool, DUMP)) {
		hwtrace_print_dump(tool, "--dump");
		run->trace.filter = &tool->filter;
		reader->context = &tool->out;
		reader->begin = ptt_dump_heading;
		reader->take = ptt_dump_entry;
		reader->takes_empty = true;
		return;
	}
	if (!run->summarizes || tool_asks_for_records(tool))
		tool_print_records(tool, &ptt_kinds[run->summarizes ? KIND_TLP_SUMMARY : KIND_TLP]);
	if (!run->summarizes || tool->filter.where.text)
		run->store.wanted = tool_wants(tool, &ptt_kinds[KIND_TLP]) | (run->matches ? BIT(TLP_EXTRA) : 0);
	reader->context = run;
	reader->take = take_entry;
	reader->interrupt = forget_requests;
}

int main(int argc, char **argv)
{
	struct run *run = mem_zeroed(1, sizeof *run);
	struct tool *tool = &run->tool;
	enum format format;
	int status;

	tool_start(tool, &spec, argc, argv);
	read_options(run);
	choose_output(run);
	format = tool_open(tool);
	/* A hole that is too long to keep is also too long for raw entries to be recognised. */
	if (format == FORMAT_RAW && !tool_format_is_forced(tool) && !run->reader.forced_size &&
	    is_log_after_hole(&tool->in, SNIFF_MAX))
		format = FORMAT_TEXT;
	if (format == FORMAT_TEXT && !tool_option(tool, DUMP))
		ptt_log_read(&tool->in, take_tlp, run);
	else
		hwtrace_read(tool, format, run->reader.forced_size, &run->trace, &(struct sink){ take_other, run });
	ptt_reader_finish(&run->reader);
	if (tool_option(tool, DUMP) ? !run->trace.had_bytes : !run->had_records)
		hwtrace_warn_empty(&run->trace, format == FORMAT_TEXT && !tool_option(tool, DUMP)
							? "TLP headers"
							: "HiSilicon PTT entries");
	if (tool->prints_records)
		ptt_summary_rows(&run->summary, &(struct sink){ hwtrace_emit, tool });
	else
		ptt_summary_print(&run->summary, &tool->out);
	ptt_summary_free(&run->summary);
	matcher_free(&run->matcher);
	status = tool_finish(tool);
	free(run);
	return status;
}
