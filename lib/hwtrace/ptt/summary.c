#include "hwtrace/ptt/summary.h"

#include "hwtrace/share.h"
#include "line/value_text.h"

static void add(struct traffic *sum, struct traffic more)
{
	sum->count += more.count;
	sum->bytes += more.bytes;
	sum->requested += more.requested;
}

void ptt_summary_add(struct ptt_summary *summary, const struct record *r)
{
	uint64_t name = record_number(r, TLP_NAME, NAME_UNKNOWN), size = 4 * record_number(r, TLP_LENGTH, 0);
	bool has_payload = record_number(r, TLP_FMT, 0) & FMT_PAYLOAD;
	struct traffic one = { 1, has_payload ? size : 0, has_payload ? 0 : size }, **row;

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

static void emit_row(struct span requester, struct span name, struct traffic traffic, const struct sink *sink)
{
	struct record r;

	record_start(&r, &ptt_kinds[KIND_TLP_SUMMARY]);
	record_set_span(&r, TLP_SUMMARY_REQUESTER, requester);
	record_set_span(&r, TLP_SUMMARY_NAME, name);
	record_set(&r, TLP_SUMMARY_COUNT, traffic.count);
	record_set(&r, TLP_SUMMARY_BYTES, traffic.bytes);
	record_set(&r, TLP_SUMMARY_REQUESTED, traffic.requested);
	if (traffic.count)
		sink_put(sink, &r);
}

static void emit_rows(struct span requester, const struct traffic *types, const struct sink *sink)
{
	emit_row(requester, span_of("all"), total_of(types), sink);
	for (size_t i = 0; i < TLP_NAME_COUNT; i++)
		emit_row(requester, word_span(&tlp_name_words[i]), types[i], sink);
}

void ptt_summary_rows(const struct ptt_summary *summary, const struct sink *sink)
{
	emit_rows(span_of("all"), summary->all, sink);
	for (size_t id = 0; summary->by_requester && id <= REQUESTER_COUNT; id++) {
		char text[PUT_MAX];

		if (!summary->by_requester[id])
			continue;
		*put_pci_id(text, id) = '\0';
		emit_rows(span_of(id < REQUESTER_COUNT ? text : "none"), summary->by_requester[id], sink);
	}
}

static void print_row(void *context, const struct record *r)
{
	struct share_table *table = context;
	uint64_t count = r->values[TLP_SUMMARY_COUNT].number;

	output_printf(table->out, "%-9.*s %-8.*s %11" PRIu64, SPAN_ARGS(record_span(r, TLP_SUMMARY_REQUESTER)),
		      SPAN_ARGS(record_span(r, TLP_SUMMARY_NAME)), count);
	print_share(table->out, count, table->total);
	output_printf(table->out, " %14" PRIu64 " %14" PRIu64 "\n", r->values[TLP_SUMMARY_BYTES].number,
		      r->values[TLP_SUMMARY_REQUESTED].number);
}

void ptt_summary_print(const struct ptt_summary *summary, struct output *out)
{
	if (!summary->by_requester)
		return;
	output_printf(out, "%-9s %-8s %11s %8s %14s %14s\n", "requester", "tlp", "count", "share", "bytes",
		      "requested");
	ptt_summary_rows(summary,
			 &(struct sink){ print_row, &(struct share_table){ out, total_of(summary->all).count } });
}

void ptt_summary_free(struct ptt_summary *summary)
{
	for (size_t id = 0; summary->by_requester && id <= REQUESTER_COUNT; id++)
		free(summary->by_requester[id]);
	free(summary->by_requester);
}
