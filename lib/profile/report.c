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

static uint32_t owner_of(struct report *report, const struct sample *sample)
{
	const bool *uses = report->uses;
	char unnamed[2 * PUT_MAX];
	const struct interned *entry;
	struct owner owner = { uses[BY_CPU] ? sample->cpu : 0, uses[BY_PID] ? sample->pid : 0,
			       uses[BY_TID] ? sample->tid : 0, sample->event, NULL };

	if (uses[BY_COMM])
		owner.comm =
			sample->comm ? sample->comm : locations_name(report->locations, sample_comm(sample, unnamed));
	if (report->last_owner && !memcmp(&owner, report->owners.items[report->last_owner - 1], sizeof owner))
		return report->last_owner;
	entry = intern_add(&report->owner_set, (struct span){ (const char *)&owner, sizeof owner });
	if (entry->number == report->owners.count)
		*ARRAY_ADD(&report->owners) = (const void *)entry->text.data;
	return report->last_owner = (uint32_t)entry->number + 1;
}

/* Places that the chosen keys cannot tell apart share a label. Bare offsets mean something only in their object. */
static uint32_t label_of(struct report *report, const struct location *location)
{
	const bool *uses = report->uses;
	const struct interned *dso = NULL;
	struct location *label;

	if (location->dso && (uses[BY_DSO] || (uses[BY_SYM] && !location->sym)))
		dso = span_starts(location->dso->text, "[")
			      ? location->dso
			      : locations_name(report->locations, base_name(location->dso->text));
	label = locations_find(&report->label_set, dso, uses[BY_SYM] ? location->sym : NULL,
			       uses[BY_SYM] || uses[BY_LEVEL] ? location->mode : MODE_UNKNOWN);
	if (!label->label) {
		*ARRAY_ADD(&report->labels) = label;
		label->label = (uint32_t)report->labels.count;
	}
	return label->label;
}

static uint32_t find_row(struct report *report, uint32_t owner, const struct frame *frame)
{
	struct location *location = frame->location;
	bool is_by_address = !location->sym && report->uses[BY_SYM];
	struct row_key key = { owner, 0, is_by_address ? frame_address(frame) : 0 };

	if (!location->label)
		location->label = label_of(report, location);
	key.label = location->label;
	location->owner = is_by_address ? 0 : owner;
	return location->row = tally_find(&report->rows, (struct span){ (const char *)&key, sizeof key });
}

/* However often a row occurs in a stack, it is credited once. */
static inline uint64_t *credit(struct report *report, uint32_t owner, const struct frame *frame, uint64_t period)
{
	uint32_t entry = frame->location->owner == owner ? frame->location->row : find_row(report, owner, frame);
	uint64_t *row = tally_counters(&report->rows, entry);

	row[ROW_CHILDREN] += row[ROW_LAST_STACK] != report->stack_count ? period : 0;
	row[ROW_LAST_STACK] = report->stack_count;
	return row;
}

void report_add(void *context, const struct stack *stack)
{
	struct report *report = context;
	const struct sample *sample = stack->sample;
	uint32_t owner = owner_of(report, sample);

	while (report->totals.count <= sample->event->number)
		*ARRAY_ADD(&report->totals) = (struct event_total){ 0 };
	report->totals.items[sample->event->number].samples++;
	report->totals.items[sample->event->number].period += sample->period;
	report->stack_count++;
	if (stack->self)
		credit(report, owner, stack->self, sample->period)[ROW_SELF] += sample->period;
	for (size_t i = 0; i < stack->count; i++)
		credit(report, owner, &stack->frames[i], sample->period);
}

void report_finish(struct report *report, struct output *out, struct writer *writer)
{
	report_write(report, out, writer);
	tally_free(&report->rows);
	intern_free(&report->owner_set);
	locations_free(&report->label_set);
	free(report->owners.items);
	free(report->labels.items);
	free(report->totals.items);
}
