#include "stack/events.h"

#include "perf/wire.h"

static struct sampled_event *add(struct sampled_events *events, struct span name, uint64_t attr)
{
	struct sampled_event *event = arena_alloc(&events->by_name.arena, sizeof *event);

	*event = (struct sampled_event){ .name = name, .attr = attr, .number = events->list.count };
	*ARRAY_ADD(&events->list) = event;
	if (name.len > events->longest_name)
		events->longest_name = name.len;
	return event;
}

static struct sampled_event *find(struct sampled_events *events, struct span name, uint64_t attr)
{
	struct interned *entry = intern_add(&events->by_name, name);
	struct sampled_event *event;

	if (attr == NO_ATTR) {
		if (!entry->value)
			entry->value = add(events, entry->text, NO_ATTR);
		return entry->value;
	}
	event = table_get(&events->by_attr, attr);
	if (!event || !span_equal(event->name, name)) {
		event = add(events, entry->text, attr);
		table_put(&events->by_attr, attr, event);
	}
	return event;
}

const struct sampled_event *events_find(struct sampled_events *events, struct span name, uint64_t attr)
{
	if (!events->last || events->last->attr != attr || !span_equal(events->last->name, name))
		events->last = find(events, name, attr);
	return events->last;
}

void events_declare(struct sampled_events *events, const struct record *r)
{
	struct span name = record_span(r, ATTR_EVENT);
	uint64_t index = record_number(r, ATTR_INDEX, NO_ATTR), type = record_number(r, ATTR_TYPE, EVENT_HARDWARE);
	struct sampled_event *event = find(events, name, NO_ATTR);

	if (event->is_declared)
		event = find(events, name, index);
	table_put(&events->by_attr, index, event);
	event->is_declared = true;
	event->is_dummy = type == EVENT_SOFTWARE && record_number(r, ATTR_CONFIG, 0) == SOFTWARE_DUMMY;
	event->is_tracepoint = type == EVENT_TRACEPOINT;
	event->has_chains = record_number(r, ATTR_SAMPLE_TYPE, 0) & HAS_CALLCHAIN;
	event->has_lbr_stacks = record_number(r, ATTR_BRANCH_SAMPLE_TYPE, 0) & BRANCH_CALL_STACK;
	event->user_regs_mask = record_number(r, ATTR_USER_REGS_MASK, 0);
	event->user_stack_size = record_number(r, ATTR_USER_STACK_SIZE, 0);
}

void events_pick(struct sampled_events *events, struct span name)
{
	find(events, name, NO_ATTR)->is_picked = true;
}

void events_free(struct sampled_events *events)
{
	free(events->list.items);
	table_free(&events->by_attr);
	intern_free(&events->by_name);
}
