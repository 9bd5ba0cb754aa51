/* The report's rows in order, as tables for people or as records. */
#include "profile/report.h"
#include "profile/row_table.h"
#include "profile/weight.h"

/* A row's figures, by the field that holds each, in the order of the table's columns. */
static const struct figure {
	unsigned field;
	struct table_column column;
} figures[] = {
	{ REPORT_DELTA, { "Delta", 8, false } },
	{ REPORT_NOISE, { "Noise ", 7, false } },
	{ REPORT_CHILDREN, { "Children", 8, false } },
	{ REPORT_SELF, { "Self", 8, false } },
	{ REPORT_BASE_CHILDREN, { "Base Children", 13, false } },
	{ REPORT_BASE_SELF, { "Base Self", 9, false } },
	{ REPORT_SAMPLES, { "Samples", 9, false } },
};

struct shares {
	double children, self, base_children, base_self;
};

static struct shares shares_of(const struct report_run *run, const struct row *row)
{
	const struct event_total *total = &run->totals.items[row->group->key.event];
	struct shares shares = { .children = percent_of(row->counters[ROW_CHILDREN], total->weight),
				 .self = percent_of(row->counters[ROW_SELF], total->weight) };

	if (total->base) {
		shares.base_children = percent_of(row->counters[ROW_BASE_CHILDREN], total->base->weight);
		shares.base_self = percent_of(row->counters[ROW_BASE_SELF], total->base->weight);
	}
	return shares;
}

static double size_of_change(struct shares shares)
{
	return shares.self > shares.base_self ? shares.self - shares.base_self : shares.base_self - shares.self;
}

/* One over the number of samples; of fewer, as far as their weights differ. */
static double inverse_count(const struct event_total *total)
{
	return total->weight ? total->squares / (double)total->weight / (double)total->weight : 1;
}

/* The change that sampling alone passes once in a thousand rows, by the normal approximation of two shares. */
static double noise_of(const struct event_total *total, struct shares shares)
{
	double now = inverse_count(total), base = inverse_count(total->base), root = 100;
	double share = (shares.self * base + shares.base_self * now) / (now + base),
	       variance = share * (100 - share) * (now + base);

	/* By Newton's method, as sqrt() is in another library. */
	for (int i = 0; i < 32; i++)
		root = (root + variance / root) / 2;
	return root < 100 / 3.29 ? 3.29 * root : 100;
}

/* The fields of the figures that are shown. */
static uint64_t figures_shown(const struct view_options *options, const struct event_total *total)
{
	uint64_t shown =
		BIT(REPORT_CHILDREN) | BIT(REPORT_CHILDREN_PERIOD) | BIT(REPORT_SELF) | BIT(REPORT_SELF_PERIOD);

	if (options->shows_samples)
		shown |= BIT(REPORT_SAMPLES);
	if (options->events[RUN_BASE])
		shown |= BIT(REPORT_DELTA) | BIT(REPORT_BASE_CHILDREN) | BIT(REPORT_BASE_SELF);
	if (total->base && !total->has_sums && !total->base->has_sums)
		shown |= BIT(REPORT_NOISE);
	if (options->hides_children)
		shown &= ~(BIT(REPORT_CHILDREN) | BIT(REPORT_CHILDREN_PERIOD) | BIT(REPORT_BASE_CHILDREN));
	return shown;
}

/* Begins a record with them. */
static void set_figures(struct record *r, const struct report_run *run, const struct row *row)
{
	const struct view_options *options = run->options;
	const struct event_total *total = &run->totals.items[row->group->key.event];
	struct shares shares = shares_of(run, row);
	uint64_t change = hundredths_of(size_of_change(shares)), shown = figures_shown(options, total);

	record_start(r, &stack_kinds[KIND_REPORT]);
	record_set(r, REPORT_CHILDREN, hundredths_of(shares.children));
	record_set(r, REPORT_SELF, hundredths_of(shares.self));
	record_set(r, REPORT_CHILDREN_PERIOD, whole_weight(row->counters[ROW_CHILDREN], options));
	record_set(r, REPORT_SELF_PERIOD, whole_weight(row->counters[ROW_SELF], options));
	record_set(r, REPORT_SAMPLES, row->counters[ROW_SAMPLES]);
	record_set(r, REPORT_BASE_CHILDREN, hundredths_of(shares.base_children));
	record_set(r, REPORT_BASE_SELF, hundredths_of(shares.base_self));
	record_set(r, REPORT_DELTA, shares.self < shares.base_self ? -change : change);
	if (shown & BIT(REPORT_NOISE))
		record_set(r, REPORT_NOISE, hundredths_of(noise_of(total, shares)));
	r->present = shown;
}

static void write_record(struct report_run *run, const struct row *row)
{
	const struct sort_keys *keys = &run->options->keys;
	const struct group_key *group = &row->group->key;
	const struct sampled_event *event = run->totals.items[group->event].event;
	struct extra extras[VALUE_KEYS_MAX];
	char sym[2 * PUT_MAX];
	struct record r;

	set_figures(&r, run, row);
	r.cpu = keys->uses[BY_CPU] ? group->cpu : NO_ID;
	r.pid = keys->uses[BY_PID] ? group->pid : NO_ID;
	r.tid = keys->uses[BY_TID] ? group->tid : NO_ID;
	record_set_name(&r, REPORT_COMM, row_comm(row, keys));
	record_set_name(&r, REPORT_DSO, row->label->dso);
	record_set_name(&r, REPORT_FILE, row->label->file);
	record_set_name(&r, REPORT_SRCLINE, row->label->srcline);
	record_set_name(&r, REPORT_DEFINED_AT, rows_defined_at(&run->rows, row->label));
	if (row->label->line)
		record_set(&r, REPORT_LINE, row->label->line);
	if (row->label->mode)
		record_set(&r, REPORT_LEVEL, row->label->mode);
	if (keys->uses[BY_SYM])
		record_set_str(&r, REPORT_SYM, row_symbol(row, sym));
	if (event->name.len)
		record_set_str(&r, REPORT_EVENT, event->name);
	if (event->attr != NO_ATTR)
		record_set(&r, REPORT_ATTR, event->attr);
	for (size_t i = 0; i < keys->value_count; i++) {
		struct cell cell = tuple_cell(group->values->text, i);

		record_set_cell(&r, sort_key_name(keys, i), &cell, extras);
	}
	writer_put(run->options->writer, &r);
}

static void write_totals(const struct event_total *total, const char *prefix, const struct view_options *options)
{
	if (options->keys.has_only_names && !total->event->name.len) {
		char weight[2 * PUT_MAX];

		put_weight(weight, total->weight, options);
		output_printf(options->out, "# %sStacks: %" PRIu64 "\n# %sTotal: %s\n", prefix, total->samples, prefix,
			      weight);
		return;
	}
	output_printf(options->out, "# %sSamples: %" PRIu64 " of event '", prefix, total->samples);
	output_escaped(options->out, total->event->name, ESCAPE_PROSE);
	output_printf(options->out, "'\n# %s%s", prefix, options->weight_name ? "Total " : "Event count");
	output_escaped(options->out, str_of(options->weight_name ? options->weight_name : ""), ESCAPE_PROSE);
	output_printf(options->out, ": %" PRIu64 "\n", total->weight);
}

/* A star marks a change that exceeds the noise. */
static void print_noise(struct table_printer *printer, uint64_t noise, int64_t delta)
{
	char text[2 * PUT_MAX], *end = put_hundredths(text, noise);

	*end++ = llabs(delta) > (int64_t)noise ? '*' : ' ';
	table_print_text(printer, str_between(text, end));
}

static void print_figure(struct table_printer *printer, const struct record *r, unsigned field)
{
	uint64_t number = r->values[field].number;
	char text[3 * PUT_MAX] = { (int64_t)number < 0 ? '-' : '+' };

	if (field == REPORT_SAMPLES)
		table_print_number(printer, number);
	else if (field == REPORT_NOISE)
		print_noise(printer, number, (int64_t)r->values[REPORT_DELTA].number);
	else if (field == REPORT_DELTA)
		table_print_text(printer, str_between(text, put_hundredths(text + 1, *text == '-' ? -number : number)));
	else
		table_print_percent(printer, number);
}

static void print_figures(const void *run, struct table_printer *printer, const struct row *row)
{
	struct record r;

	set_figures(&r, run, row);
	FOR_EACH (figure, figures, COUNT_OF(figures))
		if (record_has(&r, figure->field))
			print_figure(printer, &r, figure->field);
}

static void write_table(const struct report_run *run, const struct event_total *total, struct row_list list)
{
	struct figure_columns shown = { .print = print_figures, .context = run };

	if (total->base)
		write_totals(total->base, "Base ", run->options);
	write_totals(total, "", run->options);
	output_printf(run->options->out, "#\n");
	FOR_EACH (figure, figures, COUNT_OF(figures))
		if (figures_shown(run->options, total) & BIT(figure->field))
			shown.columns[shown.count++] = figure->column;
	row_table_write(run->options->out, list, &shown);
}

/* Without children, those counters hold self. */
static struct row_list list_shown(struct report_run *run, const struct view_options *options)
{
	struct row_list list = { &run->rows, tally_list(&run->rows.tally), 0 };

	for (size_t i = 0; i < run->rows.tally.count; i++) {
		struct row row = row_at(&run->rows, list.items[i].item);
		struct shares shares = shares_of(run, &row);

		if ((shares.children >= options->percent_limit || shares.base_children >= options->percent_limit) &&
		    (!options->events[RUN_BASE] || run->totals.items[row.group->key.event].base))
			list.items[list.count++] = list.items[i];
	}
	return list;
}

/* Leaves each row's event as its key. */
static void sort_rows(const struct report_run *run, struct row_list list, bool has_base)
{
	rows_sort_by_keys(list);
	/* A caller comes before the function that it spends its time in. */
	rows_sort_by_counter(list, ROW_SELF, false);
	rows_sort_by_counter(list, ROW_CHILDREN, true);
	for (size_t i = 0; has_base && i < list.count; i++) {
		struct row row = row_at(list.rows, list.items[i].item);

		list.items[i].key = ~(uint64_t)(size_of_change(shares_of(run, &row)) * 0x1p32);
	}
	sort_keyed(list.items, list.count);
	for (size_t i = 0; i < list.count; i++)
		list.items[i].key = row_at(list.rows, list.items[i].item).group->key.event;
	sort_keyed(list.items, list.count);
}

void report_write(struct report_run *run)
{
	const struct view_options *options = run->options;
	struct row_list list = list_shown(run, options);

	sort_rows(run, list, options->events[RUN_BASE]);
	for (size_t i = 0; options->writer && i < list.count; i++) {
		struct row row = row_at(list.rows, list.items[i].item);

		write_record(run, &row);
	}
	for (size_t first = 0, end = 0; !options->writer && first < list.count; first = end) {
		while (end < list.count && list.items[end].key == list.items[first].key)
			end++;
		output_bytes(options->out, "\n", first != 0);
		write_table(run, &run->totals.items[list.items[first].key],
			    (struct row_list){ list.rows, list.items + first, end - first });
	}
	free(list.items);
}
