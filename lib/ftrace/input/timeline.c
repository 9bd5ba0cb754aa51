#include "ftrace/input/timeline.h"

#include "records/event_kinds.h"

/* The first word of an entry. Then comes the copy of an event, or a loss and its instance. */
enum { QUEUED_EVENT, QUEUED_LOSS };

static struct str full_instance(struct timeline *t, struct str instance)
{
	t->instance.len = 0;
	buffer_add(&t->instance, t->name.data, t->name.len);
	buffer_add(&t->instance, ":", instance.len != 0);
	buffer_add(&t->instance, instance.data, instance.len);
	return buffer_str(&t->instance);
}

/* What has no time keeps its place in its file. */
static void enqueue(struct timeline *t, uint64_t time)
{
	t->time = time == NO_TIME ? t->time : time;
	memcpy(time_queue_add(&t->queue, t->time, t->number, t->copy.len), t->copy.data, t->copy.len);
	t->copy.len = 0;
}

static enum demand demand(void *context, struct event_type *type)
{
	const struct timeline *t = context;

	return t->next->demand(t->next->context, type);
}

static void take_event(void *context, const struct ftrace_event *event)
{
	struct timeline *t = context;
	struct ftrace_event named = *event;

	named.instance = full_instance(t, event->instance);
	buffer_add(&t->copy, &(uint64_t){ QUEUED_EVENT }, sizeof(uint64_t));
	event_copy(&t->copy, &named);
	enqueue(t, event->time);
}

static void take_loss(void *context, const struct event_loss *loss)
{
	struct timeline *t = context;
	struct event_loss named = { loss->time, loss->cpu, loss->count, full_instance(t, loss->instance), NULL };

	buffer_add(&t->copy, &(uint64_t){ QUEUED_LOSS }, sizeof(uint64_t));
	buffer_add(&t->copy, &named, sizeof named);
	buffer_add(&t->copy, named.instance.data, named.instance.len);
	enqueue(t, loss->time);
}

/* Records do not wait. Those that name an instance get its new name. */
static void take_record(void *context, const struct record *r)
{
	struct timeline *t = context;
	bool is_relocation = r->kind == &ftrace_sideband_kinds[KIND_RELOCATION];
	unsigned field = is_relocation ? RELOCATION_INSTANCE : RECORDING_NAME;
	struct record named;

	if (!is_relocation && r->kind != &ftrace_sideband_kinds[KIND_RECORDING]) {
		sink_put(&t->next->records, r);
		return;
	}
	named = *r;
	record_set_str(&named, field, full_instance(t, record_str(r, field)));
	sink_put(&t->next->records, &named);
}

void timeline_init(struct timeline *timeline, const struct event_sink *next, struct diag *diag)
{
	*timeline =
		(struct timeline){ .next = next,
				   .sink = { timeline, demand, take_event, take_loss, NULL, { take_record, timeline } },
				   .queue.diag = diag };
}

const struct event_sink *timeline_begin_file(struct timeline *timeline, const char *name)
{
	struct record r;

	timeline->name = str_of(name);
	timeline->number++;
	timeline->time = 0;
	record_start(&r, &ftrace_sideband_kinds[KIND_RECORDING]);
	take_record(timeline, &r);
	return &timeline->sink;
}

void timeline_finish(struct timeline *timeline)
{
	const struct event_sink *next = timeline->next;
	struct event_room room = { 0 };

	for (const struct queue_entry *entry; (entry = time_queue_take(&timeline->queue, UINT64_MAX));) {
		struct ftrace_event event;
		struct event_loss loss;

		if (entry->body[0] == QUEUED_LOSS) {
			memcpy(&loss, entry->body + 1, sizeof loss);
			loss.instance.data = (const char *)(entry->body + 1) + sizeof loss;
			next->take_loss(next->context, &loss);
		} else {
			event_restore(entry->body + 1, &room, &event);
			next->take_event(next->context, &event);
		}
	}
	event_room_free(&room);
	time_queue_free(&timeline->queue);
	free(timeline->copy.data);
	free(timeline->instance.data);
}
