#include "ftrace/input/merge.h"

#include "ftrace/input/payload.h"
#include "tracefmt/lexer.h"

static uint64_t time_of(const struct ring_merge *m, const struct ring *ring)
{
	const struct merge_options *o = m->options;
	uint64_t time = ring->time;

	if (UNLIKELY(o->multiplier))
		time = ((time >> 32) * o->multiplier << (32 - o->shift)) +
		       ((time & UINT32_MAX) * o->multiplier >> o->shift);
	return time + o->offset;
}

static const struct thread_state *find_task(struct ring_merge *m, const struct ring *ring, uint64_t tid)
{
	const struct thread_state *task = threads_find(&m->recording->catalog.tasks, (int64_t)tid, NO_TIME);

	if (task || !m->options->find_tasks || ring->page_offset == m->sought_page || table_get(&m->sought, tid))
		return task;
	m->sought_page = ring->page_offset;
	table_put(&m->sought, tid, m);
	m->options->find_tasks(m->options->context);
	return threads_find(&m->recording->catalog.tasks, (int64_t)tid, NO_TIME);
}

static void report_loss(struct ring_merge *m, struct ring *ring, uint64_t time)
{
	struct event_loss loss = {
		.time = time, .cpu = ring->cpu, .count = ring->lost, .instance = ring->buffer->instance
	};

	recording_put_loss(m->recording, loss);
	ring->follows_loss = false;
	ring->lost = ring->overwritten = 0;
	m->gap_count--;
}

/* False if the rest of the page is skipped. Only its head tells of a loss. */
static bool begin_page(struct ring_merge *m, struct ring *ring)
{
	ring->begins_page = false;
	if (ring->follows_loss)
		report_loss(m, ring, time_of(m, ring));
	if (!recording_rules_out_cpu(m->recording, ring->cpu))
		return true;
	ring->pos = ring->end;
	return false;
}

/* The call's duration, if this payload is its exit. It is read here, as the sink may have no demand for exits. */
static void find_exit(struct ring_merge *m, struct str payload, struct ftrace_event *call)
{
	struct catalog *catalog = &m->recording->catalog;
	struct event_type *type = catalog_type(catalog, load16(payload.data + COMMON_TYPE, catalog->kernel.big));

	if (!type || !str_is(type->name, "funcgraph_exit") || payload_tid(payload, catalog->kernel.big) != call->tid)
		return;
	catalog_prepare(catalog, type);
	call->is_leaf = payload_number(type, payload, "func") == event_number(call, "func", 0);
	call->duration = payload_number(type, payload, "rettime") - payload_number(type, payload, "calltime");
	call->has_retval = call->is_leaf && format_find_field(&type->format, str_of("retval")) >= 0;
	call->retval = call->has_retval ? payload_number(type, payload, "retval") : 0;
}

/* A call is a leaf if its CPU's next event is its exit. So the ring moves on first; returns whether it could. */
static bool take_call(struct ring_merge *m, struct ring *ring, struct ftrace_event *call)
{
	const char *payload = ring->payload.data;
	bool more;

	m->held.len = 0;
	buffer_add(&m->held, payload, ring->payload.len);
	for (struct value *value = m->recording->values; value < call->values + call->type->format.field_count; value++)
		if (value->data && !value_is_absent(*value))
			value->data = m->held.data + ((const char *)value->data - payload);
	more = ring_next(ring);
	if (more)
		find_exit(m, ring->payload, call);
	recording_put_event(m->recording, call);
	return more;
}

/* Hands over the ring's event, and returns whether it has another. */
ALWAYS_INLINE bool take_event(struct ring_merge *m, struct ring *ring, struct ftrace_event *event)
{
	unsigned context = context_bit((uint8_t)ring->payload.data[COMMON_FLAGS]);
	const struct thread_state *task;

	if (UNLIKELY(ring->begins_page) && !begin_page(m, ring))
		return ring_next(ring);
	event->cpu = ring->cpu;
	event->tid = payload_tid(ring->payload, ring->buffer->big);
	if (!payload_decode(m->recording, ring->payload, ring_offset(ring), event)) {
		ring->skipped_contexts |= context;
		return ring_next(ring);
	}
	event->follows_skipped = ring->skipped_contexts & context;
	ring->skipped_contexts &= event->type->stack_kind ? ~0U : ~context;
	if (event->tid && (event->tid != ring->tid || !ring->task)) {
		ring->tid = event->tid;
		ring->task = find_task(m, ring, (uint64_t)event->tid);
	}
	task = event->tid ? ring->task : NULL;
	event->comm = task_name(task);
	event->tgid = task ? task->pid : NO_ID;
	event->instance = ring->buffer->instance;
	event->clock = ring->buffer->clock;
	event->is_leaf = event->has_retval = false;
	event->is_gapless = !m->gap_count;
	if (UNLIKELY(event->type->traits & TRAIT_GRAPH_ENTRY) && event->values)
		return take_call(m, ring, event);
	recording_put_event(m->recording, event);
	return ring_next(ring);
}

/* The kernel shows every event of a call graph as a part of it, also those before the first call. */
static bool awaits_graph(struct catalog *catalog, const struct heap *rings)
{
	const struct event_type *exit = catalog_find(catalog, str_of("ftrace"), str_of("funcgraph_exit"));
	const struct ring *first = rings->count ? rings->items[0].stream : NULL;
	const struct event_type *type =
		first ? catalog_type(catalog, load16(first->payload.data, first->buffer->big)) : NULL;

	if (!exit || !type || (str_is(type->system, "ftrace") && text_mentions(type->name, "graph_")))
		return false;
	for (size_t i = 0; i < rings->count; i++) {
		const struct ring *ring = rings->items[i].stream;

		if (!ring->buffer->instance.len && ring_has_ahead(ring, exit->id))
			return true;
	}
	return false;
}

/* A buffer that may not be overwritten drops the events after its last. */
static void note_gap(struct ring_merge *m, struct ring *ring, bool has_more)
{
	if (!has_more && ring->dropped) {
		ring->follows_loss = true;
		ring->lost += ring->lost == UNKNOWN_COUNT ? 0 : ring->dropped;
	}
	m->gap_count += ring->follows_loss;
}

static void report_last_losses(struct ring_merge *m)
{
	FOR_EACH (ring, m->rings, m->count) {
		struct event_loss loss = unplaced_loss(ring->overwritten);

		loss.instance = ring->buffer->instance;
		if (loss.count)
			recording_put_loss(m->recording, loss);
		if (ring->follows_loss)
			report_loss(m, ring, time_of(m, ring) > m->event.time ? time_of(m, ring) : m->event.time);
	}
}

void ring_merge_init(struct ring_merge *m, struct ftrace_recording *recording, struct ring *rings, size_t count,
		     const struct merge_options *options)
{
	*m = (struct ring_merge){
		.recording = recording, .options = options, .rings = rings, .count = count, .sought_page = NO_OFFSET
	};
	for (size_t i = 0; i < count; i++) {
		bool has_events = ring_next(&rings[i]);

		if (has_events)
			heap_push(&m->unfinished, (struct heap_item){ rings[i].time, i, &rings[i] });
		note_gap(m, &rings[i], has_events);
	}
	recording->catalog.tells_skipped = true;
	recording->awaits_graph = awaits_graph(&recording->catalog, &m->unfinished);
	recording_describe(recording, STYLE_KERNEL, options->cpu_count);
}

bool ring_merge_advance(struct ring_merge *m, uint64_t *time)
{
	struct ftrace_event *event = &m->event;

	for (uint64_t last = *time; m->unfinished.count;) {
		struct ring *ring = m->unfinished.items[0].stream;
		bool has_more;

		event->time = time_of(m, ring);
		if (event->time > last) {
			*time = event->time;
			return true;
		}
		has_more = take_event(m, ring, event);
		note_gap(m, ring, has_more);
		if (has_more)
			heap_advance(&m->unfinished, ring->time);
		else
			heap_pop(&m->unfinished);
	}
	report_last_losses(m);
	return false;
}

void ring_merge_free(struct ring_merge *m)
{
	FOR_EACH (ring, m->rings, m->count)
		free(ring->chunk.data);
	free(m->unfinished.items);
	free(m->held.data);
	table_free(&m->sought);
}
