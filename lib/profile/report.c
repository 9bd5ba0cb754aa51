#include "profile/report.h"

#include <strings.h>

#define STACK_BYTES_MAX (512 * KIB)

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

	*report = (struct report){ .profile.locations = locations, .rows.width = ROW_COUNTERS };
	do {
		enum sort_key key = sort_key_named(span_trim(span_split(&list, ',')));

		if (!report->profile.uses[key])
			report->keys[report->key_count++] = key;
		report->profile.uses[key] = true;
	} while (list.len);
}

/* Locations that the chosen keys cannot tell apart share a label. Bare offsets mean something only in their object. */
static const struct location *label_of(struct report *report, const struct location *location)
{
	const bool *uses = report->profile.uses;
	const struct interned *dso = NULL;

	if (location->dso && (uses[BY_DSO] || (uses[BY_SYM] && !location->sym)))
		dso = span_starts(location->dso->text, "[")
			      ? location->dso
			      : locations_name(report->profile.locations, base_name(location->dso->text));
	return locations_find(&report->labels, dso, uses[BY_SYM] ? location->sym : NULL,
			      uses[BY_SYM] || uses[BY_LEVEL] ? location->mode : MODE_UNKNOWN);
}

static inline uint64_t *find_row(struct report *report, uint32_t group, struct site site)
{
	struct row_cache *cache = &report->caches.items[site.location->number];

	if (!cache->label)
		cache->label = label_of(report, site.location);
	if (!cache->row || cache->group != group || (report->profile.uses[BY_SYM] && !site.location->sym)) {
		struct row_key key = { cache->group = group, cache->label->number, site.address };

		cache->row = tally_find(&report->rows, (struct span){ (const char *)&key, sizeof key });
	}
	return tally_counters(&report->rows, cache->row);
}

/* Moves the profile's weights to the rows. However often a row occurs in a stack, it is credited once. */
static void credit_rows(struct report *report)
{
	struct profile *profile = &report->profile;

	profile_flush(profile);
	while (report->caches.count < profile->locations->list.count)
		*ARRAY_ADD(&report->caches) = (struct row_cache){ 0 };
	for (uint32_t entry = 0; (entry = tally_next(&profile->stacks, entry));) {
		struct profile_stack stack = profile_stack_at(profile, entry);

		report->stack_count++;
		for (uint64_t self = stack.weight; stack.next < stack.end; self = 0) {
			uint64_t *row = find_row(report, stack.group, profile_take_site(profile, &stack));

			row[ROW_SELF] += self;
			row[ROW_CHILDREN] += row[ROW_LAST_STACK] != report->stack_count ? stack.weight : 0;
			row[ROW_LAST_STACK] = report->stack_count;
		}
	}
	tally_clear(&profile->stacks);
}

void report_add(void *context, const struct stack *stack)
{
	struct report *report = context;
	const struct sample *sample = stack->sample;

	while (report->totals.count <= sample->event->number)
		*ARRAY_ADD(&report->totals) = (struct event_total){ 0 };
	report->totals.items[sample->event->number].samples++;
	report->totals.items[sample->event->number].period += sample->period;
	profile_add(&report->profile, stack, stack->self == stack->frames ? NULL : stack->self);
	/* There can be as many stacks as samples, and far fewer rows. */
	if (report->profile.stacks.pool.count > STACK_BYTES_MAX / sizeof(uint64_t))
		credit_rows(report);
}

void report_finish(struct report *report, struct output *out, struct writer *writer)
{
	credit_rows(report);
	report_write(report, out, writer);
	profile_free(&report->profile);
	tally_free(&report->rows);
	locations_free(&report->labels);
	free(report->caches.items);
	free(report->totals.items);
}
