#include "hwtrace/ptt/summary.h"

#include "line/table_printer.h"
#include "line/value_text.h"

static void add(struct traffic *sum, struct traffic more)
{
	sum->count += more.count;
	sum->bytes += more.bytes;
	sum->requested += more.requested;
}

static void take_tlp(void *context, const struct record *r)
{
	struct ptt_summary *summary = context;
	uint64_t name = record_number(r, TLP_NAME, NAME_UNKNOWN), size = 4 * record_number(r, TLP_LENGTH, 0);
	bool has_payload = record_number(r, TLP_FMT, 0) & FMT_PAYLOAD;
	struct traffic one = { 1, has_payload ? size : 0, has_payload ? 0 : size }, **row;

	if (record_number(r, TLP_LENGTH, 0) > UINT64_MAX / 4 - summary->words) {
		diag_damage(summary->diag, NO_OFFSET, "a TLP is left out, as the sum of lengths would overflow");
		return;
	}
	summary->words += size / 4;
	if (!summary->by_requester)
		summary->by_requester = mem_zeroed(REQUESTER_COUNT + 1, sizeof *summary->by_requester);
	row = &summary->by_requester[size_min(record_number(r, TLP_REQUESTER, REQUESTER_COUNT), REQUESTER_COUNT)];
	if (!*row)
		*row = mem_zeroed(TLP_NAME_COUNT, sizeof **row);
	name = name < TLP_NAME_COUNT ? name : NAME_UNKNOWN;
	add(&(*row)[name], one);
	add(&summary->all[name], one);
}

static struct traffic total_of(const struct traffic *types)
{
	struct traffic total = { 0 };

	for (size_t i = 0; i < TLP_NAME_COUNT; i++)
		add(&total, types[i]);
	return total;
}

static void emit_row(struct str requester, struct str name, struct traffic traffic, const struct sink *sink)
{
	struct record r;

	record_start(&r, &ptt_kinds[KIND_TLP_SUMMARY]);
	record_set_str(&r, TLP_SUMMARY_REQUESTER, requester);
	record_set_str(&r, TLP_SUMMARY_NAME, name);
	record_set(&r, TLP_SUMMARY_COUNT, traffic.count);
	record_set(&r, TLP_SUMMARY_BYTES, traffic.bytes);
	record_set(&r, TLP_SUMMARY_REQUESTED, traffic.requested);
	if (traffic.count)
		sink_put(sink, &r);
}

static void emit_rows(struct str requester, const struct traffic *types, const struct sink *sink)
{
	emit_row(requester, str_of("all"), total_of(types), sink);
	for (size_t i = 0; i < TLP_NAME_COUNT; i++)
		emit_row(requester, word_str(&tlp_name_words[i]), types[i], sink);
}

/* The totals come first. */
static void emit_all_rows(const struct ptt_summary *summary, const struct sink *sink)
{
	emit_rows(str_of("all"), summary->all, sink);
	for (size_t id = 0; summary->by_requester && id <= REQUESTER_COUNT; id++) {
		char text[PUT_MAX];

		if (!summary->by_requester[id])
			continue;
		*put_pci_id(text, id) = '\0';
		emit_rows(str_of(id < REQUESTER_COUNT ? text : "none"), summary->by_requester[id], sink);
	}
}

struct printing {
	struct table_printer table;
	uint64_t total;
};

static void print_row(void *context, const struct record *r)
{
	struct printing *p = context;

	table_print_text(&p->table, record_str(r, TLP_SUMMARY_REQUESTER));
	table_print_text(&p->table, record_str(r, TLP_SUMMARY_NAME));
	table_print_number(&p->table, r->values[TLP_SUMMARY_COUNT].number);
	table_print_share(&p->table, r->values[TLP_SUMMARY_COUNT].number, p->total);
	table_print_number(&p->table, r->values[TLP_SUMMARY_BYTES].number);
	table_print_number(&p->table, r->values[TLP_SUMMARY_REQUESTED].number);
}

static void print_table(const struct ptt_summary *summary)
{
	static const struct table_column columns[] = {
		{ "requester", 9, true }, { "tlp", 8, true },	  { "count", 11, false },
		{ "share", 8, false },	  { "bytes", 14, false }, { "requested", 14, false },
	};
	struct printing p = {
		.table = { .out = summary->out, .columns = columns, .count = COUNT_OF(columns), .gap = 1 },
		.total = total_of(summary->all).count
	};

	if (p.total)
		table_print_heading(&p.table, "");
	emit_all_rows(summary, &(struct sink){ .take = print_row, .context = &p });
}

static void finish(void *context)
{
	struct ptt_summary *summary = context;

	if (summary->records)
		emit_all_rows(summary, summary->records);
	else
		print_table(summary);
	for (size_t id = 0; summary->by_requester && id <= REQUESTER_COUNT; id++)
		free(summary->by_requester[id]);
	free(summary->by_requester);
}

struct sink ptt_summary_start(struct ptt_summary *summary, const struct sink *records, struct output *out,
			      struct diag *diag)
{
	*summary = (struct ptt_summary){ .records = records, .out = out, .diag = diag };
	return (struct sink){ .take = take_tlp, .context = summary, .finish = finish };
}
