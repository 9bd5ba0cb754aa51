/* The rows of a grouping in their order, as GROUP records or as a table for people. */
#include "group/grouping.h"
#include "line/table_printer.h"

#define COLUMN_WIDTH_MAX 48 /* a longer key pushes only its own row out of line */
#define VALUE_FIGURES (BIT(FIGURE_MAX + 1) - BIT(FIGURE_TOTAL))

struct listing {
	const struct grouping *grouping;
	uint64_t shown; /* figures */
	double whole;	/* that the shares are of; 0 if there are none */
	bool has_overflow;
	struct buffer text;
};

/* The largest first; but buckets keep their own order. */
static int compare_sizes(const struct grouping *g, uint32_t a, uint32_t b)
{
	const struct row_sum *sums = g->statistics.sums.items;
	const uint64_t *counts = g->rate.text ? g->matches.items : g->counts.items;

	if (g->key_count && g->keys[0]->bucket)
		return 0;
	if (!g->value_key)
		return u64_compare(counts[b], counts[a]);
	if (!sums[a].count != !sums[b].count)
		return sums[a].count ? -1 : 1;
	return sums[a].carry != sums[b].carry ? (sums[a].carry > sums[b].carry ? -1 : 1)
					      : u64_compare(sums[b].total, sums[a].total);
}

/* qsort() passes no context, and qsort_r() differs between C libraries. */
static const struct grouping *being_sorted;

static int compare_rows(const void *left, const void *right)
{
	const struct grouping *g = being_sorted;
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	int order = compare_sizes(g, a, b);

	return order ? order : tuple_compare(tuple_set_at(&g->rows, a), tuple_set_at(&g->rows, b));
}

static double size_of(const struct grouping *g, uint32_t row)
{
	const struct row_sum *sum = g->value_key ? &g->statistics.sums.items[row] : NULL;

	return sum ? (double)sum->carry * 0x1p64 + (double)sum->total : (double)g->counts.items[row];
}

static uint64_t hundredths_of(double part, double whole)
{
	return (uint64_t)(part * 10000 / whole + 0.5);
}

static void set_value_figures(struct listing *l, struct record *r, uint32_t row)
{
	const struct statistics *statistics = &l->grouping->statistics;
	const struct row_sum *sum = &statistics->sums.items[row];
	bool fits = sum->carry == (l->grouping->has_negative_values && sum->total >> 63 ? -1 : 0);

	l->has_overflow |= !fits;
	if (sum->count && fits)
		record_set(r, FIGURE_TOTAL, sum->total);
	for (unsigned rank = 0; sum->count && rank < RANK_COUNT; rank++)
		record_set(r, FIGURE_MIN + rank, statistics->ranks[row][rank]);
}

static void set_figures(struct listing *l, struct record *r, uint32_t row)
{
	const struct grouping *g = l->grouping;

	record_start(r, &g->kind);
	record_set(r, FIGURE_COUNT, g->counts.items[row]);
	if (l->whole > 0)
		record_set(r, FIGURE_SHARE, hundredths_of(size_of(g, row), l->whole));
	if (g->value_key)
		set_value_figures(l, r, row);
	if (g->rate.text) {
		record_set(r, FIGURE_MATCHES, g->matches.items[row]);
		record_set(r, FIGURE_RATE, hundredths_of((double)g->matches.items[row], (double)g->counts.items[row]));
	}
	if (g->distinct_key)
		record_set(r, FIGURE_DISTINCT, g->distinct_counts.items[row]);
}

static void write_record(struct listing *l, uint32_t row, const struct sink *sink)
{
	struct str tuple = tuple_set_at(&l->grouping->rows, row);
	struct extra extras[GROUP_KEYS_MAX];
	struct record r;

	set_figures(l, &r, row);
	for (size_t i = 0; i < l->grouping->key_count; i++) {
		struct cell cell = tuple_take(&tuple);

		record_set_cell(&r, l->grouping->names[i], &cell, extras);
	}
	sink_put(sink, &r);
}

static bool shows_microseconds(const struct grouping *g)
{
	return g->value_field && g->value_field->meaning == MEANS_DURATION && !g->has_ticks;
}

static void print_cell(struct listing *l, struct table_printer *table, struct cell cell)
{
	l->text.len = 0;
	cell_add_text(&l->text, &cell);
	table_print_text(table, buffer_str(&l->text));
}

static void print_figure(struct listing *l, struct table_printer *table, const struct record *r, unsigned figure)
{
	struct cell cell = { record_has(r, figure) ? &r->kind->fields[figure] : NULL,
			     { record_number(r, figure, 0), NULL } };

	if (cell.field && (figure == FIGURE_SHARE || figure == FIGURE_RATE))
		table_print_percent(table, cell.value.number);
	else if (cell.field && BIT(figure) & VALUE_FIGURES && shows_microseconds(l->grouping))
		table_print_microseconds(table, cell.value.number);
	else
		print_cell(l, table, cell);
}

static void print_row(struct listing *l, struct table_printer *table, uint32_t row)
{
	struct record r;

	for (struct str tuple = tuple_set_at(&l->grouping->rows, row); tuple.len;)
		print_cell(l, table, tuple_take(&tuple));
	set_figures(l, &r, row);
	for (uint64_t left = l->shown; left;)
		print_figure(l, table, &r, take_lowest_bit(&left));
}

static const char *unit_of_values(const struct grouping *g)
{
	if (!g->value_field || g->value_field->meaning != MEANS_DURATION)
		return g->value_field && g->value_field->type == TYPE_TIME ? "_s" : "";
	return g->has_ticks ? "_ticks" : "_us";
}

/* The rows are printed twice: first to nowhere, for the widths. */
static void print_table(struct listing *l, const uint32_t *order, struct output *out)
{
	const struct grouping *g = l->grouping;
	struct table_column columns[GROUP_KEYS_MAX + FIGURES] = { 0 };
	struct output nowhere = { .fd = -1 };
	struct table_printer table = { .out = &nowhere, .columns = columns, .gap = 2 };
	struct arena headings = { 0 };

	for (; table.count < g->key_count; table.count++) {
		const char *unit = !g->is_duration[table.count] ? "" : g->has_ticks ? "(ticks)" : "(ns)";

		columns[table.count].heading =
			arena_printf(&headings, "%.*s%s", STR_ARGS(g->keys[table.count]->spelling), unit);
		columns[table.count].is_left_aligned = true;
	}
	for (uint64_t left = l->shown; left; table.count++) {
		unsigned figure = take_lowest_bit(&left);

		columns[table.count].heading =
			arena_printf(&headings, "%.*s%s", STR_ARGS(field_key(&g->fields[figure])),
				     BIT(figure) & VALUE_FIGURES ? unit_of_values(g) : "");
	}
	table_measure(&table, columns, COLUMN_WIDTH_MAX);
	for (size_t i = 0; i < g->counts.count; i++, nowhere.buffer.len = 0)
		print_row(l, &table, (uint32_t)i);
	output_finish(&nowhere);
	table = (struct table_printer){ .out = out, .columns = columns, .count = table.count, .gap = table.gap };
	table_print_heading(&table, "");
	for (size_t i = 0; i < g->counts.count; i++)
		print_row(l, &table, order[i]);
	arena_free(&headings);
}

void group_rows_write(struct grouping *g, const struct sink *records, struct output *out)
{
	struct listing l = { .grouping = g, .shown = BIT(FIGURE_COUNT) | BIT(FIGURE_SHARE) };
	uint32_t *order = mem_resize(NULL, g->counts.count + 1, sizeof *order);
	enum type type = g->value_field ? g->value_field->type : TYPE_UNSIGNED;

	l.shown |= (g->value_key ? VALUE_FIGURES : 0) | (g->rate.text ? BIT(FIGURE_MATCHES) | BIT(FIGURE_RATE) : 0) |
		   (g->distinct_key ? BIT(FIGURE_DISTINCT) : 0);
	for (size_t i = FIGURE_TOTAL; i <= FIGURE_MAX; i++)
		g->fields[i].type = g->has_negative_values ? (type == TYPE_HUNDREDTHS ? type : TYPE_SIGNED)
				    : type == TYPE_SIGNED  ? TYPE_UNSIGNED
							   : type;
	for (uint32_t row = 0; row < g->counts.count; row++) {
		order[row] = row;
		/* A share of a sum that has negative parts would mean nothing. */
		l.whole += g->has_negative_values ? 0 : size_of(g, row);
	}
	being_sorted = g;
	qsort(order, g->counts.count, sizeof *order, compare_rows);
	being_sorted = NULL;
	for (size_t i = 0; records && i < g->counts.count; i++)
		write_record(&l, order[i], records);
	if (!records && g->counts.count)
		print_table(&l, order, out);
	if (l.has_overflow)
		diag_warn(g->diag, "--value: a total that does not fit in 64 bits is left out");
	free(l.text.data);
	free(order);
}
