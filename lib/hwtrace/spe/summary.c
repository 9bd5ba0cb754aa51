#include "hwtrace/spe/summary.h"

#include "hwtrace/spe/events.h"

/* Records have few distinct lists of events, and their lengths and ends tell most of them apart. */
static uint64_t events_of(struct spe_summary *summary, struct str list)
{
	uint64_t hash = list.len < 8 ? 0
				     : load64(list.data + list.len - 8, false) +
					       3 * load64(list.data + (list.len - 8) / 2, false);
	struct event_list_bits *known =
		&summary->lists[(hash + list.len) * GOLDEN_RATIO >> (64 - EVENT_LIST_CACHE_BITS)];

	if (UNLIKELY(!str_equal(buffer_str(&known->text), list))) {
		known->text.len = 0;
		buffer_add(&known->text, list.data, size_min(list.len, EVENTS_TEXT_MAX));
		known->bits = events_of_list(buffer_str(&known->text));
	}
	return list.len > EVENTS_TEXT_MAX ? events_of_list(list) : known->bits;
}

static void count(struct spe_counts *counts, const struct record *r, uint64_t events)
{
	static const uint64_t access_events[RATE_COUNT] = { EVENT_L1D_ACCESS, EVENT_LLC_ACCESS, EVENT_TLB_ACCESS, 0 };
	static const uint64_t miss_events[RATE_COUNT] = { EVENT_L1D_REFILL, EVENT_LLC_REFILL, EVENT_TLB_REFILL,
							  EVENT_MISPRED };
	bool is_branch = record_number(r, SPE_OP, OP_COUNT) == OP_BRANCH;

	counts->count++;
	for (size_t i = 0; i < RATE_BRANCH; i++) {
		counts->accesses[i] += (events & (access_events[i] | miss_events[i])) != 0;
		counts->misses[i] += (events & miss_events[i]) != 0;
	}
	counts->accesses[RATE_BRANCH] += is_branch;
	counts->misses[RATE_BRANCH] += is_branch && events & miss_events[RATE_BRANCH];
}

static void add_counts(struct spe_counts *sum, const struct spe_counts *more)
{
	sum->count += more->count;
	for (size_t i = 0; i < RATE_COUNT; i++) {
		sum->accesses[i] += more->accesses[i];
		sum->misses[i] += more->misses[i];
	}
}

static size_t row_of(struct spe_summary *summary, const struct record *r)
{
	uint64_t name = record_number(r, SPE_SOURCE_NAME, SOURCE_UNNAMED), code = record_number(r, SPE_SOURCE, 0);
	struct source_code *known = summary->codes, *end = known + summary->code_count;

	if (name != SOURCE_UNNAMED && name < SOURCE_COUNT)
		return (size_t)name;
	if (!record_has(r, SPE_SOURCE))
		return ROW_NO_SOURCE;
	while (known < end && known->code < code)
		known++;
	if (known < end && known->code == code)
		return known->row;
	if (summary->code_count == SUMMARY_CODES_MAX)
		return ROW_OTHER_CODES;
	memmove(known + 1, known, (size_t)(end - known) * sizeof *known);
	*known = (struct source_code){ code, ROW_FIRST_CODE + summary->code_count++ };
	return known->row;
}

static void take_operation(void *context, const struct record *r)
{
	struct spe_summary *summary = context;
	size_t first = size_min(record_number(r, SPE_OP, OP_COUNT), OP_COUNT) * ROW_COUNT;
	const size_t rows[] = { first + row_of(summary, r), first + ROW_ALL, TOTAL_ROW };

	count(&summary->rows[rows[0]], r, events_of(summary, record_str(r, SPE_EVENTS)));
	for (size_t i = 0; record_has(r, SPE_TOTAL_LAT) && i < COUNT_OF(rows); i++)
		statistics_add(&summary->latencies, (uint32_t)rows[i], r->values[SPE_TOTAL_LAT].number, false);
}

static void print_row(struct table_printer *table, const struct record *r, uint64_t total)
{
	table_print_text(table, record_str(r, SPE_SUMMARY_OP));
	table_print_text(table, record_str(r, SPE_SUMMARY_SOURCE));
	table_print_number(table, r->values[SPE_SUMMARY_COUNT].number);
	table_print_share(table, r->values[SPE_SUMMARY_COUNT].number, total);
	for (unsigned i = SPE_SUMMARY_L1D; i < SPE_SUMMARY_MIN_LAT; i += 2)
		table_print_share(table, r->values[i + 1].number, r->values[i].number);
	for (unsigned i = SPE_SUMMARY_MIN_LAT; i <= SPE_SUMMARY_MAX_LAT; i++)
		if (record_has(r, i))
			table_print_number(table, r->values[i].number);
		else
			table_print_text(table, str_of("-"));
}

static void write_row(struct spe_summary *summary, size_t row, struct str op, struct str source)
{
	const struct spe_counts *counts = &summary->rows[row];
	struct record r;

	if (!counts->count)
		return;
	record_start(&r, &spe_kinds[KIND_SPE_SUMMARY]);
	record_set_str(&r, SPE_SUMMARY_OP, op);
	record_set_str(&r, SPE_SUMMARY_SOURCE, source);
	record_set(&r, SPE_SUMMARY_COUNT, counts->count);
	for (unsigned i = 0; i < RATE_COUNT; i++) {
		record_set(&r, SPE_SUMMARY_L1D + 2 * i, counts->accesses[i]);
		record_set(&r, SPE_SUMMARY_L1D + 2 * i + 1, counts->misses[i]);
	}
	for (unsigned rank = 0; summary->latencies.sums.items[row].count && rank < RANK_COUNT; rank++)
		record_set(&r, SPE_SUMMARY_MIN_LAT + rank, summary->latencies.ranks[row][rank]);
	if (summary->records)
		sink_put(summary->records, &r);
	else
		print_row(&summary->table, &r, summary->rows[TOTAL_ROW].count);
}

static void write_operation(struct spe_summary *summary, size_t first, struct str op)
{
	char digits[PUT_MAX];

	write_row(summary, first + ROW_ALL, op, str_of("all"));
	if (summary->rows[first + ROW_NO_SOURCE].count == summary->rows[first + ROW_ALL].count)
		return;
	for (size_t row = ROW_ALL + 1; row < ROW_FIRST_CODE; row++)
		write_row(summary, first + row, op, word_str(&source_words[row]));
	FOR_EACH (known, summary->codes, summary->code_count)
		write_row(summary, first + known->row, op, str_between(digits, put_unsigned(digits, known->code)));
	write_row(summary, first + ROW_OTHER_CODES, op, str_of("others"));
	write_row(summary, first + ROW_NO_SOURCE, op, str_of("none"));
}

static void finish(void *context)
{
	struct spe_summary *summary = context;

	for (size_t row = 0; row < TOTAL_ROW; row++) {
		if (row % ROW_COUNT != ROW_ALL) {
			add_counts(&summary->rows[row - row % ROW_COUNT + ROW_ALL], &summary->rows[row]);
			add_counts(&summary->rows[TOTAL_ROW], &summary->rows[row]);
		}
	}
	statistics_rank(&summary->latencies, TOTAL_ROW + 1);
	if (!summary->records && summary->rows[TOTAL_ROW].count)
		table_print_heading(&summary->table, "");
	write_row(summary, TOTAL_ROW, str_of("all"), str_of("all"));
	for (size_t op = 0; op <= OP_COUNT; op++)
		write_operation(summary, op * ROW_COUNT, op < OP_COUNT ? word_str(&op_words[op]) : str_of("unknown"));
	statistics_free(&summary->latencies);
	FOR_EACH (known, summary->lists, COUNT_OF(summary->lists))
		free(known->text.data);
}

struct sink spe_summary_start(struct spe_summary *summary, const struct sink *records, struct output *out,
			      struct diag *diag)
{
	static const struct table_column columns[] = {
		{ "op", 7, true },	  { "source", 17, true },   { "count", 9, false },    { "share", 8, false },
		{ "l1d_miss", 8, false }, { "llc_miss", 8, false }, { "tlb_miss", 8, false }, { "mispred", 8, false },
		{ "min", 5, false },	  { "p50", 5, false },	    { "p90", 5, false },      { "p99", 5, false },
		{ "max", 5, false },
	};

	*summary = (struct spe_summary){ .records = records };
	summary->table = (struct table_printer){ .out = out, .columns = columns, .count = COUNT_OF(columns), .gap = 1 };
	statistics_init(&summary->latencies, diag);
	return (struct sink){ .take = take_operation, .context = summary, .finish = finish };
}
