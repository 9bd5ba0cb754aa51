#include "profile/report.h"

#include <strings.h>

static enum sort_key sort_key_named(struct span name)
{
	static const struct {
		const char *name;
		enum sort_key key;
	} names[] = { { "comm", BY_COMM }, { "pid", BY_PID },	  { "tid", BY_TID }, { "cpu", BY_CPU },
		      { "dso", BY_DSO },   { "level", BY_LEVEL }, { "sym", BY_SYM }, { "symbol", BY_SYM } };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (name.len == strlen(names[i].name) && !strncasecmp(name.data, names[i].name, name.len))
			return names[i].key;
	diag_usage("--sort has no key '%.*s'; the keys are: comm pid tid cpu dso level sym", SPAN_ARGS(name));
}

void report_init(struct report *report, struct locations *locations, const char *keys)
{
	struct span list = span_of(keys ? keys : "comm,dso,sym");

	*report = (struct report){ .locations = locations, .rows.width = ROW_COUNTERS };
	do {
		enum sort_key key = sort_key_named(span_trim(span_split(&list, ',')));

		if (!report->uses[key])
			report->keys[report->key_count++] = key;
		report->uses[key] = true;
	} while (list.len);
}

static uint32_t group_of(struct report *report, const struct sample *sample)
{
	const bool *uses = report->uses;
	char unnamed[2 * PUT_MAX];
	const struct interned *entry;
	struct sample_group group = { uses[BY_CPU] ? sample->cpu : 0, uses[BY_PID] ? sample->pid : 0,
				      uses[BY_TID] ? sample->tid : 0, sample->event, NULL };

	if (uses[BY_COMM])
		group.comm =
			sample->comm ? sample->comm : locations_name(report->locations, sample_comm(sample, unnamed));
	if (report->groups.count && !memcmp(&group, report->groups.items[report->last_group], sizeof group))
		return report->last_group;
	entry = intern_add(&report->group_set, (struct span){ (const char *)&group, sizeof group });
	if (entry->number == report->groups.count)
		*ARRAY_ADD(&report->groups) = (const void *)entry->text.data;
	return report->last_group = (uint32_t)entry->number;
}

/* Locations that the chosen keys cannot tell apart share a label. Bare offsets mean something only in their object. */
static const struct location *label_of(struct report *report, const struct location *location)
{
	const bool *uses = report->uses;
	struct location label = { .sym = uses[BY_SYM] ? location->sym : NULL,
				  .mode = uses[BY_SYM] || uses[BY_LEVEL] ? location->mode : MODE_UNKNOWN };

	if (location->dso && (uses[BY_DSO] || (uses[BY_SYM] && !location->sym)))
		label.dso = span_starts(location->dso->text, "[")
				    ? location->dso
				    : locations_name(report->locations, base_name(location->dso->text));
	return locations_intern(&report->labels, label);
}

static uint32_t find_row(struct report *report, uint32_t group, const struct frame *frame, struct row_cache *cache)
{
	bool is_by_address = !frame->location->sym && report->uses[BY_SYM];
	const struct location *label = cache->label ? cache->label : label_of(report, frame->location);
	struct row_key key = { group, label->number, is_by_address ? frame_address(frame) : 0 };
	uint32_t row = tally_find(&report->rows, (struct span){ (const char *)&key, sizeof key });

	*cache = (struct row_cache){ group, is_by_address ? 0 : row, label };
	return row;
}

/* However often a row occurs in a stack, it is credited once. */
static inline uint64_t *credit(struct report *report, uint32_t group, const struct frame *frame, uint64_t period)
{
	struct row_cache *cache = &report->caches.items[frame->location->number];
	uint32_t entry = cache->row && cache->group == group ? cache->row : find_row(report, group, frame, cache);
	uint64_t *row = tally_counters(&report->rows, entry);

	row[ROW_CHILDREN] += row[ROW_LAST_STACK] != report->stack_count ? period : 0;
	row[ROW_LAST_STACK] = report->stack_count;
	return row;
}

/* Stacks go straight to the rows: there can be as many as samples, and finding the equal ones costs more than this. */
void report_add(void *context, const struct stack *stack)
{
	struct report *report = context;
	const struct sample *sample = stack->sample;
	uint32_t group = group_of(report, sample);

	while (report->caches.count < report->locations->list.count)
		*ARRAY_ADD(&report->caches) = (struct row_cache){ 0 };
	while (report->totals.count <= sample->event->number)
		*ARRAY_ADD(&report->totals) = (struct event_total){ 0 };
	report->totals.items[sample->event->number].samples++;
	report->totals.items[sample->event->number].period += sample->period;
	report->stack_count++;
	if (stack->self)
		credit(report, group, stack->self, sample->period)[ROW_SELF] += sample->period;
	for (size_t i = 0; i < stack->count; i++)
		credit(report, group, &stack->frames[i], sample->period);
}

void report_finish(struct report *report, struct output *out, struct writer *writer)
{
	report_write(report, out, writer);
	tally_free(&report->rows);
	intern_free(&report->group_set);
	free(report->groups.items);
	locations_free(&report->labels);
	free(report->caches.items);
	free(report->totals.items);
}
