#include "profile/report.h"

#include "base/sort/sort.h"
#include "profile/event_choice.h"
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

static struct event_total *first_sampled(const struct report_run *run)
{
	for (size_t i = 0; i < run->totals.count; i++)
		if (run->totals.items[i].event)
			return &run->totals.items[i];
	return NULL;
}

static struct event_total *total_named_like(const struct report_run *run, const struct sampled_event *like)
{
	const struct sampled_event *event = events_known(run->options->events[RUN_NOW], like->name, like->attr);

	return event && event->number < run->totals.count && run->totals.items[event->number].event
		       ? &run->totals.items[event->number]
		       : NULL;
}

/* The partner of each of the base's events, or NULL. They go by name or, if none matches, the first two pair. */
static struct event_total **pair_events(struct report_run *now, const struct report_run *base)
{
	struct event_total **partners = mem_zeroed(base->totals.count + 1, sizeof(struct event_total *));
	bool has_pair = false;

	for (size_t i = 0; i < base->totals.count; i++) {
		if (base->totals.items[i].event)
			partners[i] = total_named_like(now, base->totals.items[i].event);
		has_pair |= partners[i] != NULL;
	}
	if (!has_pair && first_sampled(base) && first_sampled(now)) {
		partners[first_sampled(base)->event->number] = first_sampled(now);
		warn_if_unlike(first_sampled(base)->event, first_sampled(now)->event, now->options->diag);
	}
	for (size_t i = 0; i < base->totals.count; i++)
		if (partners[i])
			partners[i]->base = &base->totals.items[i];
	return partners;
}

/* An event that one run lacks has no table: all its rows would seem to have changed. */
static void warn_of_unpaired(const struct event_total *total, bool is_paired, const char *run, struct diag *diag)
{
	if (total->event && !is_paired)
		diag_warn(diag, "%.*s is left out, as only the %s has samples of it", STR_ARGS(total->event->name),
			  run);
}

/* Only one build may have a namesake, so a function that is alone with its name in both runs goes by that. */
static const struct location *label_to_pair(struct rows *now, struct rows *base, const struct location *label)
{
	const struct location *sole = rows_sole_label(now, label);

	return sole && rows_sole_label(base, label) ? sole : label;
}

/* Gives each row of `now` the weights that it had in the base, and adds those that only the base has. */
static void compare(struct report_run *now, struct report_run *base)
{
	struct event_total **partners = pair_events(now, base);
	struct keyed *list = tally_list(&base->rows.tally);

	for (size_t i = 0; i < base->rows.tally.count; i++) {
		struct row row = row_at(&base->rows, list[i].item);
		const struct event_total *partner = partners[row.group->key.event];
		uint64_t *counters;

		if (!partner)
			continue;
		counters = rows_find_like(&now->rows, &row, partner->event->number,
					  label_to_pair(&now->rows, &base->rows, row.label));
		counters[ROW_IS_REAL] |= row.counters[ROW_IS_REAL];
		counters[ROW_BASE_CHILDREN] = row.counters[ROW_CHILDREN];
		counters[ROW_BASE_SELF] = row.counters[ROW_SELF];
	}
	for (size_t i = 0; i < base->totals.count; i++)
		warn_of_unpaired(&base->totals.items[i], partners[i], "base", now->options->diag);
	for (size_t i = 0; i < now->totals.count; i++)
		warn_of_unpaired(&now->totals.items[i], now->totals.items[i].base, "new run", now->options->diag);
	free(list);
	free(partners);
}

static void report_finish(void *context)
{
	struct report_run *runs = context;

	if (runs->options->events[RUN_BASE])
		compare(&runs[RUN_NOW], &runs[RUN_BASE]);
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
