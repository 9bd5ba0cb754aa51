#include "ftrace/spans/summary.h"

#include "line/cell.h"
#include "line/table_printer.h"
#include "records/event_kinds.h"

struct span_row {
	uint64_t type, count, figures[4]; /* the total, p50, p99 and the maximum */
	struct str name, clock;
};

static void add_text(struct buffer *tuple, struct str text)
{
	tuple_add(tuple, &(struct cell){ &plain_fields[TYPE_TEXT], { text.len, text.data } });
}

static void take_span(void *context, const struct record *span)
{
	struct span_summary *s = context;
	uint32_t row;

	s->tuple.len = 0;
	tuple_add(&s->tuple,
		  &(struct cell){ &plain_fields[TYPE_UNSIGNED], { record_number(span, SPAN_TYPE, 0), NULL } });
	add_text(&s->tuple, record_str(span, SPAN_NAME));
	add_text(&s->tuple, record_str(span, SPAN_CLOCK));
	s->has_ticks |= record_has(span, SPAN_CLOCK);
	row = tuple_set_add(&s->rows, buffer_str(&s->tuple));
	if (row == NO_TUPLE)
		diag_damage(s->diag, NO_OFFSET, "the names of spans are past the limit of %d, or of %d MiB", TUPLES_MAX,
			    TUPLE_BYTES_MAX_MIB);
	else
		statistics_add(&s->durations, row, record_number(span, SPAN_DURATION, 0), false);
}

static struct span_row row_at(const struct span_summary *s, uint32_t number)
{
	struct str tuple = tuple_set_at(&s->rows, number);
	struct cell type = tuple_take(&tuple), name = tuple_take(&tuple), clock = tuple_take(&tuple);
	const struct row_sum *sum = &s->durations.sums.items[number];
	const uint64_t *ranks = s->durations.ranks[number];

	if (sum->carry)
		diag_damage(s->diag, NO_OFFSET, "the total of %.*s is past 2^64 - 1", STR_ARGS(value_str(&name.value)));
	return (struct span_row){ .type = type.value.number,
				  .count = sum->count,
				  .figures = { sum->carry ? UINT64_MAX : sum->total, ranks[RANK_P50], ranks[RANK_P99],
					       ranks[RANK_MAX] },
				  .name = value_str(&name.value),
				  .clock = value_str(&clock.value) };
}

static int compare_rows(const void *left, const void *right)
{
	const struct span_row *a = left, *b = right;

	if (a->type != b->type)
		return a->type < b->type ? -1 : 1;
	if (a->figures[0] != b->figures[0])
		return a->figures[0] > b->figures[0] ? -1 : 1;
	return str_equal(a->name, b->name) ? str_compare(a->clock, b->clock) : str_compare(a->name, b->name);
}

static void emit_row(const struct span_row *row, const struct sink *sink)
{
	struct record r;

	record_start(&r, &ftrace_kinds[KIND_SPAN_SUMMARY]);
	record_set(&r, SPAN_SUMMARY_TYPE, row->type);
	record_set_str(&r, SPAN_SUMMARY_NAME, row->name);
	record_set(&r, SPAN_SUMMARY_COUNT, row->count);
	for (unsigned i = 0; i < COUNT_OF(row->figures); i++)
		record_set(&r, SPAN_SUMMARY_TOTAL + i, row->figures[i]);
	if (row->clock.len)
		record_set_str(&r, SPAN_SUMMARY_CLOCK, row->clock);
	sink_put(sink, &r);
}

static void print_rows(const struct span_summary *s, const struct span_row *rows, size_t count)
{
	const struct table_column columns[] = {
		{ "type", 7, true },
		{ "count", 8, false },
		{ s->has_ticks ? "total_ticks" : "total_us", 15, false },
		{ s->has_ticks ? "p50_ticks" : "p50_us", 12, false },
		{ s->has_ticks ? "p99_ticks" : "p99_us", 12, false },
		{ s->has_ticks ? "max_ticks" : "max_us", 12, false },
		{ "name", 0, true },
	};
	struct table_printer table = { .out = s->out, .columns = columns, .count = COUNT_OF(columns), .gap = 2 };

	table_print_heading(&table, "");
	FOR_EACH (row, rows, count) {
		table_print_text(&table, word_str(&span_type_words[row->type]));
		table_print_number(&table, row->count);
		FOR_EACH (figure, row->figures, COUNT_OF(row->figures))
			(s->has_ticks ? table_print_number : table_print_microseconds)(&table, *figure);
		table_print_text(&table, row->name);
	}
}

static void finish(void *context)
{
	struct span_summary *s = context;
	size_t count = s->rows.ends.count;
	struct span_row *rows = mem_resize(NULL, count + 1, sizeof *rows);

	statistics_rank(&s->durations, count);
	for (uint32_t i = 0; i < count; i++)
		rows[i] = row_at(s, i);
	qsort(rows, count, sizeof *rows, compare_rows);
	for (size_t i = 0; s->records && i < count; i++)
		emit_row(&rows[i], s->records);
	if (count && !s->records)
		print_rows(s, rows, count);
	free(rows);
	free(s->tuple.data);
	statistics_free(&s->durations);
	tuple_set_free(&s->rows);
}

struct sink span_summary_start(struct span_summary *summary, const struct sink *records, struct output *out,
			       struct diag *diag)
{
	*summary = (struct span_summary){ .records = records, .out = out, .diag = diag };
	statistics_init(&summary->durations, diag);
	return (struct sink){ .take = take_span, .context = summary, .finish = finish };
}
