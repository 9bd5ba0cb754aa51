#include "hwtrace/ptt/summary.h"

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
	summary->count++;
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

static void write_row(struct ptt_summary *summary, struct str requester, struct str name, struct traffic traffic)
{
	struct table_printer *table = &summary->table;
	struct record r;

	if (summary->records) {
		record_start(&r, &ptt_kinds[KIND_TLP_SUMMARY]);
		record_set_str(&r, TLP_SUMMARY_REQUESTER, requester);
		record_set_str(&r, TLP_SUMMARY_NAME, name);
		record_set(&r, TLP_SUMMARY_COUNT, traffic.count);
		record_set(&r, TLP_SUMMARY_BYTES, traffic.bytes);
		record_set(&r, TLP_SUMMARY_REQUESTED, traffic.requested);
		sink_put(summary->records, &r);
	} else {
		table_print_text(table, requester);
		table_print_text(table, name);
		table_print_number(table, traffic.count);
		table_print_share(table, traffic.count, summary->count);
		table_print_number(table, traffic.bytes);
		table_print_number(table, traffic.requested);
	}
}

/* The total comes first. */
static void write_rows(struct ptt_summary *summary, const char *requester, const struct traffic *types)
{
	struct traffic total = { 0 };

	for (size_t i = 0; i < TLP_NAME_COUNT; i++)
		add(&total, types[i]);
	write_row(summary, str_of(requester), str_of("all"), total);
	for (size_t i = 0; i < TLP_NAME_COUNT; i++)
		if (types[i].count)
			write_row(summary, str_of(requester), word_str(&tlp_name_words[i]), types[i]);
}

static void finish(void *context)
{
	struct ptt_summary *summary = context;
	char text[PUT_MAX];

	if (!summary->count)
		return;
	if (!summary->records)
		table_print_heading(&summary->table, "");
	write_rows(summary, "all", summary->all);
	for (size_t id = 0; id <= REQUESTER_COUNT; id++) {
		if (!summary->by_requester[id])
			continue;
		*put_pci_id(text, id) = '\0';
		write_rows(summary, id < REQUESTER_COUNT ? text : "none", summary->by_requester[id]);
		free(summary->by_requester[id]);
	}
	free(summary->by_requester);
}

struct sink ptt_summary_start(struct ptt_summary *summary, const struct sink *records, struct output *out,
			      struct diag *diag)
{
	static const struct table_column columns[] = {
		{ "requester", 9, true }, { "tlp", 8, true },	  { "count", 11, false },
		{ "share", 8, false },	  { "bytes", 14, false }, { "requested", 14, false },
	};

	*summary = (struct ptt_summary){ .records = records, .diag = diag };
	summary->table = (struct table_printer){ .out = out, .columns = columns, .count = COUNT_OF(columns), .gap = 1 };
	return (struct sink){ .take = take_tlp, .context = summary, .finish = finish };
}
