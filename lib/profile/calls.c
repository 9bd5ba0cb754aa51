#include "profile/event_choice.h"
#include "profile/row_table.h"
#include "profile/view.h"
#include "profile/weight.h"
#include "stack/transform/frame_test.h"

/* Of the event that is chosen so far. */
struct call_totals {
	size_t family;
	uint64_t all, through, samples; /* the last two are of the stacks that hold the function */
};

struct calls {
	const struct view_options *options;
	struct event_choice choice;
	struct call_totals totals;
	struct rows rows;
	bool has_chains;
};

static void calls_add(void *context, const struct stack *stack)
{
	struct calls *calls = context;
	const struct view_options *options = calls->options;
	const struct sample *sample = stack->sample;
	struct call_totals *totals = &calls->totals;
	uint64_t before, weight;
	bool holds_it = false;

	if (!event_choice_keeps(&calls->choice, sample))
		return;
	if (totals->family != sample->event->family)
		*totals = (struct call_totals){ .family = sample->event->family };
	calls->has_chains |= sample->has_chain;
	before = totals->all;
	weight_add(&totals->all, sample->weight, options->diag);
	weight = totals->all - before;
	for (size_t i = 0; i < stack->count; i++) {
		size_t neighbour = options->wants_callees ? i - 1 : i + 1;

		if (!frame_passes(options->function, stack, &stack->frames[i]))
			continue;
		if (!holds_it)
			rows_begin_stack(&calls->rows, stack, totals->family, weight);
		holds_it = true;
		if (neighbour < stack->count)
			rows_credit(&calls->rows, &stack->frames[neighbour]);
	}
	totals->through += holds_it ? weight : 0;
	totals->samples += holds_it ? 1 + sample->repeats : 0;
}

static double share_of(const struct calls *calls, const struct row *row)
{
	return percent_of(row->counters[ROW_CHILDREN], calls->totals.through);
}

static void write_record(struct calls *calls, const struct row *row)
{
	const struct location *label = row->label;
	struct record r;

	record_start(&r, &stack_kinds[KIND_CALL]);
	record_set_name(&r, CALL_SYM, label->sym);
	record_set_name(&r, CALL_DSO, label->dso);
	record_set_name(&r, CALL_FILE, label->file);
	record_set_name(&r, CALL_DEFINED_AT, rows_defined_at(&calls->rows, label));
	record_set(&r, CALL_SHARE, hundredths_of(share_of(calls, row)));
	record_set(&r, CALL_WEIGHT, whole_weight(row->counters[ROW_CHILDREN], calls->options));
	if (label->line)
		record_set(&r, CALL_LINE, label->line);
	writer_put(calls->options->writer, &r);
}

static void print_figures(const void *context, struct table_printer *printer, const struct row *row)
{
	const struct calls *calls = context;
	char weight[2 * PUT_MAX];

	table_print_percent(printer, hundredths_of(share_of(calls, row)));
	table_print_text(printer, str_between(weight, put_weight(weight, row->counters[ROW_CHILDREN], calls->options)));
}

static void write_table(const struct calls *calls, struct row_list list)
{
	struct figure_columns figures = { { { "Share", 8, false }, { "Weight", 14, false } }, 2, print_figures, calls };
	const struct call_totals *totals = &calls->totals;
	struct output *out = calls->options->out;
	char weight[2 * PUT_MAX];

	put_weight(weight, totals->through, calls->options);
	output_printf(out, "# %s of ", calls->options->wants_callees ? "Callees" : "Callers");
	output_escaped(out, str_of(calls->options->function->text), ESCAPE_PROSE);
	output_printf(out, "\n# Samples: %" PRIu64 ", with a weight of %s, or %.2f%% of all\n#\n", totals->samples,
		      weight, percent_of(totals->through, totals->all));
	row_table_write(out, list, &figures);
}

static void calls_finish(void *context)
{
	struct calls *calls = context;
	const struct view_options *options = calls->options;
	size_t family = event_choice_finish(&calls->choice, options->events[RUN_NOW], "counted", options->diag);
	struct row_list list = { &calls->rows, tally_list(&calls->rows.tally), 0 };

	for (size_t i = 0; i < calls->rows.tally.count; i++) {
		struct row row = row_at(list.rows, list.items[i].item);

		if (row.group->key.event == family && share_of(calls, &row) >= options->percent_limit)
			list.items[list.count++] = list.items[i];
	}
	rows_sort_by_keys(list);
	rows_sort_by_counter(list, ROW_CHILDREN, true);
	if (calls->choice.chosen && !calls->has_chains)
		diag_warn(options->diag,
			  "the samples have no stacks, so no callers or callees; record with -g or --call-graph dwarf");
	options->function->has_matched = calls->totals.family == family && calls->totals.samples;
	if (options->function->has_matched && !options->writer)
		write_table(calls, list);
	for (size_t i = 0; options->writer && i < list.count; i++) {
		struct row row = row_at(list.rows, list.items[i].item);

		write_record(calls, &row);
	}
	free(list.items);
	frame_test_finish(options->function, options->diag);
	rows_free(&calls->rows);
	free(calls);
}

struct stack_sink calls_start(const struct view_options *options)
{
	struct calls *calls = mem_zeroed(1, sizeof *calls);

	calls->options = options;
	rows_init(&calls->rows, options->locations, &options->keys, false);
	return (struct stack_sink){ .take = calls_add, .context = calls, .finish = calls_finish };
}
