#include "ftrace/output/filter.h"

#include "ftrace/type.h"

static bool selects_type(struct event_filter *filter, const struct event_type *type)
{
	char *with_colon = mem_printf("%s:%s", type->system.data, type->name.data);
	char *with_slash = mem_printf("%s/%s", type->system.data, type->name.data);
	const struct span names[] = { type->name, span_of(with_colon), span_of(with_slash) };
	bool selects = name_filter_keeps_any(&filter->events, names, COUNT_OF(names));

	free(with_colon);
	free(with_slash);
	return selects;
}

static bool looks_at_headers(const struct event_filter *filter)
{
	return filter->columns->active || filter->instances.text || filter->comms.text;
}

/* The other filters also see the events that --event drops: a warning blames only one that by itself matches none. */
static enum demand demand(void *context, struct event_type *type)
{
	struct event_filter *filter = context;
	enum demand next;

	type->is_selected = selects_type(filter, type);
	next = type->is_selected ? filter->next->demand(filter->next->context, type) : DEMAND_NOTHING;
	type->is_selected = next != DEMAND_NOTHING;
	return !type->is_selected && looks_at_headers(filter) ? DEMAND_HEADER : next;
}

static bool keeps_instance(struct event_filter *filter, struct span instance)
{
	return name_filter_keeps(&filter->instances, instance.len ? instance : span_of(MAIN_INSTANCE));
}

static void take_event(void *context, const struct ftrace_event *event)
{
	struct event_filter *filter = context;
	bool keeps = event->type->is_selected;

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
}
