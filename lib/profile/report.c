#include "profile/report.h"

#include "profile/weight.h"

/* The context is an array of the runs. */
static void report_add(void *context, const struct stack *stack)
{
	struct report_run *runs = context, *run = &runs[runs->options->run];
	const struct sample *sample = stack->sample;
	struct event_total *total;
	uint64_t before, *self;

	while (run->totals.count <= sample->event->number)
		*ARRAY_ADD(&run->totals) = (struct event_total){ 0 };
	total = &run->totals.items[sample->event->number];
	total->event = sample->event;
	total->samples += 1 + sample->repeats;
	if (UNLIKELY(run->options->events[RUN_BASE])) {
		total->squares += (double)sample->weight * (double)sample->weight / (double)(1 + sample->repeats);
		total->has_sums |= sample->is_folded;
	}
	before = total->weight;
	weight_add(&total->weight, sample->weight, run->options->diag);
	if (!stack->count)
		return;
	rows_begin_stack(&run->rows, stack, sample->event->number, total->weight - before);
	self = rows_credit(&run->rows, stack->self);
	self[ROW_SELF] += run->rows.weight;
	self[ROW_SAMPLES] += 1 + sample->repeats;
	if (!run->options->hides_children && (stack->count > 1 || stack->self != stack->frames))
		rows_credit_frames(&run->rows);
}

static void report_finish(void *context)
{
	struct report_run *runs = context;

	if (runs->options->events[RUN_BASE])
		report_compare(&runs[RUN_NOW], &runs[RUN_BASE]);
	report_write(&runs[RUN_NOW]);
	FOR_EACH (run, runs, RUN_COUNT) {
		rows_free(&run->rows);
		free(run->totals.items);
	}
	free(runs);
}

struct stack_sink report_start(const struct view_options *options)
{
	struct report_run *runs = mem_zeroed(RUN_COUNT, sizeof *runs);

	runs[RUN_NOW].options = runs[RUN_BASE].options = options;
	rows_init(&runs[RUN_NOW].rows, options->locations, &options->keys, options->events[RUN_BASE]);
	rows_init(&runs[RUN_BASE].rows, options->locations, &options->keys, false);
	return (struct stack_sink){ .take = report_add, .context = runs, .finish = report_finish };
}
