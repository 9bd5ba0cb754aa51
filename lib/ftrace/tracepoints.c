#include "ftrace/tracepoints.h"

#include "ftrace/argument_key.h"
#include "ftrace/input/payload.h"
#include "ftrace/output/text.h"
#include "perf/wire.h"

void tracepoints_init(struct tracepoints *t, struct diag *diag)
{
	*t = (struct tracepoints){ 0 };
	catalog_init(&t->catalog, diag);
}

void tracepoints_note(struct tracepoints *t, const struct record *r)
{
	enum perf_kind kind = perf_kind_of(r);
	uint64_t *id;

	if (kind == KIND_TRACING || kind == KIND_FORMAT || kind == KIND_PRINTK)
		catalog_note(&t->catalog, r);
	if (kind != KIND_ATTR)
		return;
	id = intern_add(&t->events, record_str(r, ATTR_EVENT))->value = arena_alloc(&t->events.arena, sizeof *id);
	*id = record_number(r, ATTR_TYPE, 0) == EVENT_TRACEPOINT ? record_number(r, ATTR_CONFIG, NO_TYPE_ID)
								 : NO_TYPE_ID;
}

/* NULL unless the record is a tracepoint's sample. Lines may have lost their ATTR, but a payload has its type too. */
static struct event_type *type_of(struct tracepoints *t, const struct record *sample, struct str *payload)
{
	const struct interned *event;
	struct event_type *type;

	if (sample->kind != &perf_kinds[KIND_SAMPLE] ||
	    (*payload = record_str(sample, SAMPLE_RAW)).len < PAYLOAD_HEADER_SIZE)
		return NULL;
	event = intern_find(&t->events, record_str(sample, SAMPLE_EVENT));
	type = catalog_type(&t->catalog, event ? *(const uint64_t *)event->value
					       : load16(payload->data + COMMON_TYPE, t->catalog.kernel.big));
	if (type)
		catalog_prepare(&t->catalog, type);
	return type;
}

void tracepoints_release(struct tracepoints *t)
{
	arena_free(&t->lists);
}

bool tracepoints_read(struct tracepoints *t, const struct record *sample, const struct key *key, struct extra *argument)
{
	struct str payload;
	struct event_type *type = type_of(t, sample, &payload);
	struct value value;
	size_t room;
	char *store;
	int index;

	if (!type)
		return false;
	index = format_find_field(&type->format, key_argument_name(key));
	value = index < 0 ? value_absent() : payload_field(type, payload, (size_t)index);
	if (value_is_absent(value))
		return false;
	room = argument_room(type, (size_t)index, value);
	store = room ? arena_alloc(&t->lists, room) : (char *)payload.data;
	argument_of(type, (size_t)index, value, &store, argument);
	return true;
}

struct str tracepoints_text(struct tracepoints *t, const struct record *sample)
{
	struct str payload;
	struct event_type *type = type_of(t, sample, &payload);
	struct value *values;

	if (!type)
		return (struct str){ 0 };
	if (!t->printer)
		text_init(t->printer = mem_zeroed(1, sizeof *t->printer), (struct text_options){ 0 }, NULL,
			  t->catalog.diag);
	values = arena_alloc(&t->lists, (type->format.field_count + 1) * sizeof *values);
	for (size_t i = 0; i < type->format.field_count; i++)
		values[i] = payload_field(type, payload, i);
	return text_body(t->printer, &(struct ftrace_event){
					     .type = type, .values = values, .tid = sample->tid, .cpu = sample->cpu });
}

void tracepoints_free(struct tracepoints *t)
{
	if (t->printer)
		text_free(t->printer);
	free(t->printer);
	catalog_free(&t->catalog);
	intern_free(&t->events);
	arena_free(&t->lists);
}
