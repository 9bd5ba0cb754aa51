#include "hwtrace/spe/summary.h"

#include "hwtrace/spe/events.h"
#include "line/table_printer.h"

/* Latency counters have 16 bits. Every value is counted, in pages that exist once they are used. */
#define PAGE_LENGTH 256
#define PAGE_COUNT 256
#define LATENCY_MAX (PAGE_LENGTH * PAGE_COUNT - 1)

enum { RATE_L1D, RATE_LLC, RATE_TLB, RATE_BRANCH, RATE_COUNT };

struct tally {
	uint64_t count, timed, longest;
	uint64_t accesses[RATE_COUNT], misses[RATE_COUNT];
	uint64_t *pages[PAGE_COUNT];
};

static void add_latency(struct tally *tally, uint64_t latency)
{
	size_t bucket = size_min(latency, LATENCY_MAX);
	uint64_t **page = &tally->pages[bucket / PAGE_LENGTH];

	if (UNLIKELY(!*page))
		*page = mem_zeroed(PAGE_LENGTH, sizeof **page);
	++(*page)[bucket % PAGE_LENGTH];
	tally->timed++;
	tally->longest = latency > tally->longest ? latency : tally->longest;
}

static void add(struct tally **row, const struct record *r, uint64_t events)
{
	static const uint64_t access_events[RATE_COUNT] = { EVENT_L1D_ACCESS, EVENT_LLC_ACCESS, EVENT_TLB_ACCESS, 0 };
	static const uint64_t miss_events[RATE_COUNT] = { EVENT_L1D_REFILL, EVENT_LLC_REFILL, EVENT_TLB_REFILL,
							  EVENT_MISPRED };
	struct tally *tally = *row ? *row : (*row = mem_zeroed(1, sizeof *tally));
	bool is_branch = record_number(r, SPE_OP, OP_COUNT) == OP_BRANCH;

	tally->count++;
	for (size_t i = 0; i < RATE_BRANCH; i++) {
		tally->accesses[i] += (events & (access_events[i] | miss_events[i])) != 0;
		tally->misses[i] += (events & miss_events[i]) != 0;
	}
	tally->accesses[RATE_BRANCH] += is_branch;
	tally->misses[RATE_BRANCH] += is_branch && events & miss_events[RATE_BRANCH];
	if (record_has(r, SPE_TOTAL_LAT))
		add_latency(tally, r->values[SPE_TOTAL_LAT].number);
}

static size_t row_of(struct spe_summary *summary, const struct record *r)
{
	uint64_t name = record_number(r, SPE_SOURCE_NAME, SOURCE_UNNAMED);
	size_t i = 0;

	if (name != SOURCE_UNNAMED && name < SOURCE_COUNT)
		return (size_t)name;
	if (!record_has(r, SPE_SOURCE))
		return ROW_NO_SOURCE;
	while (i < summary->code_count && summary->codes[i] != r->values[SPE_SOURCE].number)
		i++;
	if (i == summary->code_count && i < SUMMARY_CODES_MAX)
		summary->codes[summary->code_count++] = r->values[SPE_SOURCE].number;
	return ROW_FIRST_CODE + i;
}

void spe_summary_add(struct spe_summary *summary, const struct record *r, uint64_t events)
{
	struct tally **rows = summary->tallies[size_min(record_number(r, SPE_OP, OP_COUNT), OP_COUNT)];

	add(&summary->total, r, events);
	add(&rows[ROW_ALL], r, events);
	add(&rows[row_of(summary, r)], r, events);
}

/* By nearest rank: the least latency that this share of the records do not exceed. */
static uint64_t percentile(const struct tally *tally, unsigned percent)
{
	uint64_t seen = 0;
	size_t latency = 0;

	for (;; latency++) {
		const uint64_t *page = tally->pages[latency / PAGE_LENGTH];

		if (!page)
			latency += PAGE_LENGTH - 1;
		else if ((seen += page[latency % PAGE_LENGTH]) && seen * 100 >= tally->timed * percent)
			return latency;
	}
}

static void emit_row(const struct tally *tally, struct str op, struct str source, const struct sink *sink)
{
	static const unsigned percents[] = { 0, 50, 90, 99 };
	struct record r;

	record_start(&r, &spe_kinds[KIND_SPE_SUMMARY]);
	record_set_str(&r, SPE_SUMMARY_OP, op);
	record_set_str(&r, SPE_SUMMARY_SOURCE, source);
	record_set(&r, SPE_SUMMARY_COUNT, tally->count);
	for (unsigned i = 0; i < RATE_COUNT; i++) {
		record_set(&r, SPE_SUMMARY_L1D + 2 * i, tally->accesses[i]);
		record_set(&r, SPE_SUMMARY_L1D + 2 * i + 1, tally->misses[i]);
	}
	for (unsigned i = 0; tally->timed && i < COUNT_OF(percents); i++)
		record_set(&r, SPE_SUMMARY_MIN_LAT + i, percentile(tally, percents[i]));
	if (tally->timed)
		record_set(&r, SPE_SUMMARY_MAX_LAT, tally->longest);
	sink_put(sink, &r);
}

/* The row that comes at this position when codes are in rising order. */
static size_t row_at(const struct spe_summary *summary, size_t position)
{
	for (size_t i = 0; position >= ROW_FIRST_CODE && i < summary->code_count; i++) {
		size_t lower = 0;

		for (size_t j = 0; j < summary->code_count; j++)
			lower += summary->codes[j] < summary->codes[i];
		if (ROW_FIRST_CODE + lower == position)
			return ROW_FIRST_CODE + i;
	}
	return position;
}

static struct str row_name(const struct spe_summary *summary, size_t row, char digits[PUT_MAX])
{
	if (row == ROW_ALL || row >= ROW_OTHER_CODES)
		return str_of(row == ROW_ALL ? "all" : row == ROW_NO_SOURCE ? "none" : "others");
	if (row < ROW_FIRST_CODE)
		return word_str(&source_words[row]);
	return (struct str){ digits, (size_t)(put_unsigned(digits, summary->codes[row - ROW_FIRST_CODE]) - digits) };
}

void spe_summary_rows(const struct spe_summary *summary, const struct sink *sink)
{
	if (summary->total)
		emit_row(summary->total, str_of("all"), str_of("all"), sink);
	for (size_t op = 0; op <= OP_COUNT; op++) {
		struct tally *const *rows = summary->tallies[op];
		bool has_sources =
			rows[ROW_ALL] && (!rows[ROW_NO_SOURCE] || rows[ROW_NO_SOURCE]->count < rows[ROW_ALL]->count);

		for (size_t position = 0; position < (has_sources ? ROW_COUNT : 1); position++) {
			size_t row = row_at(summary, position);
			char digits[PUT_MAX];

			if (rows[row])
				emit_row(rows[row], op < OP_COUNT ? word_str(&op_words[op]) : str_of("unknown"),
					 row_name(summary, row, digits), sink);
		}
	}
}

struct printing {
	struct table_printer table;
	uint64_t total;
};

static void print_row(void *context, const struct record *r)
{
	struct printing *p = context;

	table_print_text(&p->table, record_str(r, SPE_SUMMARY_OP));
	table_print_text(&p->table, record_str(r, SPE_SUMMARY_SOURCE));
	table_print_number(&p->table, r->values[SPE_SUMMARY_COUNT].number);
	table_print_share(&p->table, r->values[SPE_SUMMARY_COUNT].number, p->total);
	for (unsigned i = SPE_SUMMARY_L1D; i < SPE_SUMMARY_MIN_LAT; i += 2)
		table_print_share(&p->table, r->values[i + 1].number, r->values[i].number);
	for (unsigned i = SPE_SUMMARY_MIN_LAT; i <= SPE_SUMMARY_MAX_LAT; i++)
		if (record_has(r, i))
			table_print_number(&p->table, r->values[i].number);
		else
			table_print_text(&p->table, str_of("-"));
}

void spe_summary_print(const struct spe_summary *summary, struct output *out)
{
	static const struct table_column columns[] = {
		{ "op", 7, true },	  { "source", 17, true },   { "count", 9, false },    { "share", 8, false },
		{ "l1d_miss", 8, false }, { "llc_miss", 8, false }, { "tlb_miss", 8, false }, { "mispred", 8, false },
		{ "min", 5, false },	  { "p50", 5, false },	    { "p90", 5, false },      { "p99", 5, false },
		{ "max", 5, false },
	};
	struct printing p = { { out, columns, COUNT_OF(columns), .gap = 1 },
			      summary->total ? summary->total->count : 0 };

	if (p.total)
		table_print_heading(&p.table, "");
	spe_summary_rows(summary, &(struct sink){ print_row, &p });
}

static void free_tally(struct tally *tally)
{
	for (size_t i = 0; tally && i < PAGE_COUNT; i++)
		free(tally->pages[i]);
	free(tally);
}

void spe_summary_free(struct spe_summary *summary)
{
	free_tally(summary->total);
	for (size_t op = 0; op <= OP_COUNT; op++)
		for (size_t row = 0; row < ROW_COUNT; row++)
			free_tally(summary->tallies[op][row]);
}
