#include "ftrace/output/filter.h"

#include "ftrace/catalog.h"
#include "ftrace/layouts/layouts.h"

/* `label` is what the text calls the event, or empty. */
static bool selects(struct event_filter *filter, const struct event_type *type, struct span label)
{
	size_t len = type->system.len + 1 + type->name.len;
	char *with_colon = buffer_room(&filter->names, 2 * len), *with_slash = with_colon + len;
	const struct span names[] = { type->name, { with_colon, len }, { with_slash, len }, label };

	put_bytes(PUT_LITERAL(put_bytes(with_colon, type->system.data, type->system.len), ":"), type->name.data,
		  type->name.len);
	memcpy(with_slash, with_colon, len);
	with_slash[type->system.len] = '/';
	return name_filter_keeps_any(&filter->events, names, COUNT_OF(names) - !label.len);
}

/* The text calls a message after the function that wrote it. That takes symbols, so other events' names are spared. */
static bool selects_by_writer(const struct event_filter *filter, struct event_type *type)
{
	bool may_name_writer = false;

	for (size_t i = 0; span_is(type->system, "ftrace") && i < filter->events.patterns.count; i++) {
		const char *pattern = filter->events.patterns.items[i].text;

		may_name_writer |=
			!strcmp(pattern, MARKER_WRITER) ||
			!(strpbrk(pattern, ":/") || catalog_find(type->catalog, span_of(""), span_of(pattern)));
	}
	if (may_name_writer)
		catalog_prepare(type->catalog, type);
	return may_name_writer && type->traits & TRAIT_MESSAGE;
}

static struct span writer_of(const struct ftrace_event *event)
{
	const struct traced_symbol *symbol =
		traced_kernel_find_symbol(event->type->kernel, event_number(event, "ip", 0));

	return symbol ? symbol->name : span_of(span_is(event->type->name, "print") ? MARKER_WRITER : "");
}

static enum selection_rule rule_for(struct event_filter *filter, struct event_type *type)
{
	struct buffer label = { 0 };
	bool is_selected;

	if (selects_by_writer(filter, type))
		return SELECT_BY_WRITER;
	layout_add_label(type, &label);
	is_selected = selects(filter, type, buffer_span(&label));
	free(label.data);
	return is_selected ? SELECT_ALL : SELECT_NONE;
}

static bool looks_at_headers(const struct event_filter *filter)
{
	return filter->columns->active || filter->instances.text || filter->comms.text;
}

/* The other filters also see the events that --event drops: a warning blames only one that by itself matches none. */
static enum demand demand(void *context, struct event_type *type)
{
	struct event_filter *filter = context;
	enum demand next = DEMAND_NOTHING;

	type->selection = rule_for(filter, type);
	if (type->selection != SELECT_NONE)
		next = filter->next->demand(filter->next->context, type);
	if (next != DEMAND_NOTHING)
		return type->selection == SELECT_BY_WRITER ? DEMAND_FIELDS : next;
	type->selection = SELECT_NONE;
	return looks_at_headers(filter) ? DEMAND_HEADER : DEMAND_NOTHING;
}

static bool keeps_instance(struct event_filter *filter, struct span instance)
{
	return name_filter_keeps(&filter->instances, instance.len ? instance : span_of(MAIN_INSTANCE));
}

static void take_event(void *context, const struct ftrace_event *event)
{
	struct event_filter *filter = context;
	bool keeps = event->type->selection == SELECT_ALL;

	if (UNLIKELY(event->type->selection == SELECT_BY_WRITER))
		keeps = selects(filter, event->type, writer_of(event));
	if (filter->columns->active)
		keeps &= filter_matches(filter->columns, ROLE_DATA, event->time, event->cpu, event->tgid, event->tid);
	keeps &= keeps_instance(filter, event->instance);
	keeps &= name_filter_keeps(&filter->comms, event_task_name(event));
	if (keeps)
		filter->next->take_event(filter->next->context, event);
}

static void take_loss(void *context, const struct event_loss *loss)
{
	struct event_filter *filter = context;

	if (!loss->instance.data || keeps_instance(filter, loss->instance))
		filter->next->take_loss(filter->next->context, loss);
}

static bool take_text(void *context, struct span text)
{
	const struct event_filter *filter = context;

	return filter->next->take_text(filter->next->context, text);
}

const struct event_sink *event_filter_start(struct event_filter *filter, const struct event_sink *next)
{
	filter->next = next;
	filter->sink = (struct event_sink){ filter, demand, take_event, take_loss, take_text, next->records };
	return filter->events.text || looks_at_headers(filter) ? &filter->sink : next;
}

void event_filter_finish(struct event_filter *filter, struct diag *diag)
{
	name_filter_finish(&filter->events, diag);
	name_filter_finish(&filter->instances, diag);
	name_filter_finish(&filter->comms, diag);
	free(filter->names.data);
}
