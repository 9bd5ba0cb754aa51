#include "ftrace/spans/summary.h"

#include "line/table_printer.h"
#include "records/event_kinds.h"

#define UNSORTED_MAX (64 * KIB)

struct span_row {
	enum span_type type;
	struct str name;
	uint64_t count, total, p50, p99, max;
	uint64_t rank; /* of the duration at hand, while they go by in order */
};

static void sort_durations(struct span_summary *s)
{
	sort_keyed(s->unsorted.items, s->unsorted.count);
	FOR_EACH (d, s->unsorted.items, s->unsorted.count)
		*(uint64_t *)time_queue_add(&s->sorted, d->key, 0, sizeof(uint64_t)) = d->item;
	s->unsorted.count = 0;
}

/* NULL past the limit. */
static struct interned *row_of(struct span_summary *s, enum span_type type, struct str name)
{
	char *key = buffer_room(&s->name, name.len + 1);
	struct str typed = str_between(key, put_bytes(key + 1, name.data, name.len));
	struct interned *entry;
	struct span_row *row;

	*key = (char)type;
	if ((entry = intern_find(&s->by_name, typed)))
		return entry;
	if (s->rows.count == SUMMARY_ROWS_LIMIT) {
		diag_damage(s->sorted.diag, NO_OFFSET, "the names of spans are past the limit of %d",
			    SUMMARY_ROWS_LIMIT);
		return NULL;
	}
	entry = intern_add(&s->by_name, typed);
	entry->value = row = *ARRAY_ADD(&s->rows) = arena_alloc(&s->by_name.arena, sizeof *row);
	*row = (struct span_row){ type, .name = str_from(entry->text, 1) };
	return entry;
}

void span_summary_take(void *context, const struct record *span)
{
	struct span_summary *s = context;
	uint64_t duration = record_number(span, SPAN_DURATION, 0);
	struct interned *entry =
		row_of(s, (enum span_type)record_number(span, SPAN_TYPE, 0), record_str(span, SPAN_NAME));
	struct span_row *row = entry ? entry->value : NULL;

	if (!row)
		return;
	row->count++;
	if (__builtin_add_overflow(row->total, duration, &row->total)) {
		row->total = UINT64_MAX;
		diag_damage(s->sorted.diag, NO_OFFSET, "the total of %.*s is past 2^64 - 1", STR_ARGS(row->name));
	}
	*ARRAY_ADD(&s->unsorted) = (struct keyed){ duration, (uint32_t)entry->number };
	if (s->unsorted.count == UNSORTED_MAX)
		sort_durations(s);
}

/* A percentile is the least duration that so many percent of them do not exceed. */
static void find_percentiles(struct span_summary *s)
{
	if (s->unsorted.count)
		sort_durations(s);
	for (const struct queue_entry *d; (d = time_queue_take(&s->sorted, UINT64_MAX));) {
		struct span_row *row = s->rows.items[d->body[0]];

		row->p50 = 100 * row->rank < 50 * row->count ? d->time : row->p50;
		row->p99 = 100 * row->rank < 99 * row->count ? d->time : row->p99;
		row->max = d->time;
		row->rank++;
	}
}

static int compare_rows(const void *left, const void *right)
{
	const struct span_row *a = *(struct span_row *const *)left, *b = *(struct span_row *const *)right;

	if (a->type != b->type)
		return a->type < b->type ? -1 : 1;
	return a->total != b->total ? (a->total < b->total) - (a->total > b->total)
				    : strcmp(a->name.data, b->name.data);
}

static void emit_row(const struct span_row *row, const struct sink *sink)
{
	struct record r;

	record_start(&r, &ftrace_kinds[KIND_SPAN_SUMMARY]);
	record_set(&r, SPAN_SUMMARY_TYPE, row->type);
	record_set_str(&r, SPAN_SUMMARY_NAME, row->name);
	record_set(&r, SPAN_SUMMARY_COUNT, row->count);
	record_set(&r, SPAN_SUMMARY_TOTAL, row->total);
	record_set(&r, SPAN_SUMMARY_P50, row->p50);
	record_set(&r, SPAN_SUMMARY_P99, row->p99);
	record_set(&r, SPAN_SUMMARY_MAX, row->max);
	sink_put(sink, &r);
}

static void print_row(const struct span_row *row, struct table_printer *table)
{
	const uint64_t times[] = { row->total, row->p50, row->p99, row->max };

	table_print_text(table, word_str(&span_type_words[row->type]));
	table_print_number(table, row->count);
	for (size_t i = 0; i < COUNT_OF(times); i++) {
		char digits[2 * PUT_MAX], *point = PUT_LITERAL(put_unsigned(digits, times[i] / 1000), ".");

		table_print_text(table, str_between(digits, put_digits(point, (uint32_t)(times[i] % 1000), 3)));
	}
	table_print_text(table, row->name);
}

void span_summary_finish(struct span_summary *summary, const struct sink *sink, struct output *out)
{
	static const struct table_column columns[] = {
		{ "type", 7, true },	 { "count", 8, false },	  { "total_us", 15, false }, { "p50_us", 12, false },
		{ "p99_us", 12, false }, { "max_us", 12, false }, { "name", 0, true },
	};
	struct table_printer table = { out, columns, COUNT_OF(columns), .gap = 2 };

	find_percentiles(summary);
	if (summary->rows.count)
		qsort(summary->rows.items, summary->rows.count, sizeof(struct span_row *), compare_rows);
	if (summary->rows.count && !sink)
		table_print_heading(&table, "");
	for (size_t i = 0; i < summary->rows.count; i++) {
		if (sink)
			emit_row(summary->rows.items[i], sink);
		else
			print_row(summary->rows.items[i], &table);
	}
	time_queue_free(&summary->sorted);
	intern_free(&summary->by_name);
	free(summary->rows.items);
	free(summary->unsorted.items);
	free(summary->name.data);
}
