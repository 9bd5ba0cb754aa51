#include "ftrace/output/records.h"

#include "ftrace/argument_key.h"
#include "ftrace/output/shown.h"
#include "ftrace/text/types.h"

struct shown_key {
	struct str key;
	struct shown_field field;
};

/* What is worked out once for each type. */
struct record_plan {
	uint16_t *fields;
	size_t field_count;
	struct shown_key *shown;
	size_t shown_count;
	bool has_lists, wants_pairs, wants_text;
};

static const struct record_plan *make_plan(struct record_maker *maker, const struct event_type *type)
{
	struct record_plan *plan = arena_alloc(&maker->arena, sizeof *plan);

	plan->fields = arena_alloc(&maker->arena, type->format.field_count * sizeof *plan->fields);
	plan->shown = arena_alloc(&maker->arena, maker->keys->keys.count * sizeof *plan->shown);
	for (size_t i = 0; !type->is_formatless && i < type->format.field_count; i++) {
		if (!maker->wants_all_arguments && !key_set_names_argument(maker->keys, &ftrace_kinds[KIND_EVENT],
									   maker->uses, type->format.fields[i].name))
			continue;
		plan->fields[plan->field_count++] = (uint16_t)i;
		plan->has_lists |= type->keys[i].type >= TYPE_UNSIGNED_LIST;
	}
	plan->wants_pairs = type->is_text && maker->wants_all_arguments;
	for (size_t i = 0; i < maker->keys->keys.count; i++) {
		const struct wanted_key *wanted = maker->keys->keys.items[i];
		struct str name = wanted->key.name;

		if (!(wanted->scope->use & maker->uses) || key_field_in(&wanted->key, &ftrace_kinds[KIND_EVENT]))
			continue;
		plan->wants_pairs |= type->is_text;
		if (str_starts(name, SHOWN_PREFIX) && name.len > strlen(SHOWN_PREFIX))
			plan->shown[plan->shown_count++] =
				(struct shown_key){ name, shown_field_of(type, str_from(name, strlen(SHOWN_PREFIX))) };
	}
	/* The arguments of trace_printk are no use while they are packed. */
	plan->wants_text = maker->wanted & BIT(EVENT_TEXT) ||
			   (maker->wants_all_arguments && type->traits & TRAIT_MESSAGE && str_is(type->name, "bprint"));
	table_put(&maker->plans, (uintptr_t)type, plan);
	return plan;
}

static inline const struct record_plan *plan_for(struct record_maker *maker, const struct event_type *type)
{
	const struct record_plan *plan = table_get(&maker->plans, (uintptr_t)type);

	return UNLIKELY(!plan) ? make_plan(maker, type) : plan;
}

bool record_maker_needs_fields(struct record_maker *maker, struct event_type *type)
{
	const struct record_plan *plan;

	catalog_prepare(type->catalog, type);
	plan = plan_for(maker, type);
	/* The arguments of a function, and a call's duration, come with the fields. */
	return plan->field_count || plan->shown_count || plan->wants_text || type->is_formatless ||
	       type->traits & (TRAIT_ARGUMENT_WORDS | TRAIT_GRAPH_ENTRY);
}

static struct extra *add_fields(struct record_maker *maker, const struct record_plan *plan,
				const struct ftrace_event *event, struct extra *extra)
{
	const struct event_type *type = event->type;
	const uint16_t *end = plan->fields + plan->field_count;
	size_t list_bytes = 0;
	char *store;

	for (const uint16_t *i = plan->fields; plan->has_lists && i < end; i++)
		list_bytes += argument_room(type, *i, event->values[*i]);
	store = buffer_room(&maker->store, list_bytes);
	for (const uint16_t *i = plan->fields; i < end; i++)
		if (!value_is_absent(event->values[*i]))
			argument_of(type, *i, event->values[*i], &store, extra++);
	return extra;
}

static struct extra *add_shown(struct record_maker *maker, const struct record_plan *plan,
			       const struct ftrace_event *event, struct extra *extra)
{
	struct extra *first = extra;
	const char *texts;

	maker->shown.len = 0;
	FOR_EACH (shown, plan->shown, plan->shown_count) {
		struct str text = shown_field_text(&shown->field, maker->text, event);

		buffer_add(&maker->shown, text.data, text.len);
		if (text.data)
			*extra++ = (struct extra){ .key = shown->key, .type = TYPE_TEXT, .value.number = text.len };
	}
	for (texts = maker->shown.data; first < extra; texts += first++->value.number)
		first->value.data = texts;
	return extra;
}

static void set_extras(struct record_maker *maker, const struct record_plan *plan, const struct ftrace_event *event,
		       struct record *r)
{
	const struct extra *given = event->line ? event->line->extras : event->extras;
	size_t given_count = event->line ? event->line->extra_count : event->extra_count;
	struct extra *extra =
		ARRAY_RESERVE(&maker->extras, plan->field_count + PAIRS_MAX + given_count + plan->shown_count);

	r->extras = extra;
	if (UNLIKELY(plan->wants_pairs) && !event->line && !given_count) {
		struct pairs pairs;

		formatless_pairs(event, &pairs);
		extra = pairs_as_arguments(&pairs, &maker->store, extra);
	} else {
		extra = add_fields(maker, plan, event, extra);
	}
	for (size_t i = 0; i < given_count; i++)
		*extra++ = given[i];
	if (UNLIKELY(plan->shown_count))
		extra = add_shown(maker, plan, event, extra);
	r->extra_count = (size_t)(extra - r->extras);
}

void record_of_header(const struct ftrace_event *event, struct record *r)
{
	record_start(r, &ftrace_kinds[KIND_EVENT]);
	r->time = event->time;
	r->cpu = event->cpu;
	r->pid = event->tgid;
	r->tid = event->tid;
	record_set_str(r, EVENT_EVENT, event->type->name);
	if (event->type->system.len && !event->type->is_text)
		record_set_str(r, EVENT_SYSTEM, event->type->system);
	if (!event->tid || event->comm.data)
		record_set_str(r, EVENT_COMM, event->tid ? event->comm : str_of("<idle>"));
	if (event->flags[0])
		record_set_data(r, EVENT_FLAGS, event->flags, FLAG_LETTERS + !!event->flags[FLAG_LAZY_DEPTH]);
	if (event->type->has_duplicate_name)
		record_set(r, EVENT_FORMAT, event->type->id);
	if (event->instance.len)
		record_set_str(r, EVENT_INSTANCE, event->instance);
	if (event->clock.len)
		record_set_str(r, EVENT_CLOCK, event->clock);
	if (event->machine)
		record_set(r, EVENT_MACHINE, event->machine);
	if (event->is_leaf)
		record_set(r, EVENT_DURATION, event->duration);
}

void record_of_event(struct record_maker *maker, const struct ftrace_event *event, struct record *r)
{
	const struct record_plan *plan = plan_for(maker, event->type);

	if (UNLIKELY(event->line))
		*r = *event->line;
	else
		record_of_header(event, r);
	set_extras(maker, plan, event, r);
	if (UNLIKELY(event->has_retval) && maker->wanted & BIT(EVENT_RETVAL))
		record_set(r, EVENT_RETVAL, event->retval);
	if (UNLIKELY(event->stack.data))
		record_set_str(r, EVENT_STACK, event->stack);
	if (UNLIKELY(event->chain.len))
		record_set_data(r, EVENT_CHAIN, event->chain.data, event->chain.len / sizeof(uint64_t));
	if (UNLIKELY(event->type->is_text))
		record_set_str(r, EVENT_TEXT, formatless_body(event));
	else if (UNLIKELY(plan->wants_text) && !event->type->is_formatless)
		record_set_str(r, EVENT_TEXT, text_body(maker->text, event));
}

void record_maker_free(struct record_maker *maker)
{
	free(maker->extras.items);
	free(maker->store.data);
	free(maker->shown.data);
	table_free(&maker->plans);
	arena_free(&maker->arena);
}
