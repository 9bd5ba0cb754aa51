#include "ftrace/output/records.h"

static struct value widen_list(struct value list, struct ctype item, bool big, char **store)
{
	struct value wide = { (size_t)list.number / item.size, *store };

	for (size_t i = 0; i < wide.number; i++, *store += 8) {
		uint64_t number = load_uint((const char *)list.data + i * item.size, item.size, big);

		store64(*store, fit(number, item.size, item.is_signed), HOST_IS_BIG);
	}
	return wide;
}

static void set_argument(struct extra *extra, const struct event_field *field, struct value value,
			 const struct traced_kernel *kernel, char **store)
{
	const struct span *string =
		!value.data && field_may_hold_string(field) ? traced_kernel_find_string(kernel, value.number) : NULL;

	if (string)
		value = value_of_bytes(*string);
	if (!value.data && extra->type >= TYPE_TEXT) {
		extra->type = TYPE_UNSIGNED;
	} else if (value.data && extra->type <= TYPE_TEXT) {
		extra->type = TYPE_TEXT;
		value = value_of_bytes(span_to_nul(value.data, (size_t)value.number));
	} else if (extra->type >= TYPE_UNSIGNED_LIST) {
		value = widen_list(value, ctype_target(field->type), kernel->big, store);
	}
	extra->value = value;
}

static void set_arguments(struct record_maker *maker, const struct ftrace_event *event, struct record *r)
{
	const struct event_format *d = &event->type->format;
	const struct extra *keys = event->type->keys;
	size_t list_bytes = 0;
	struct extra *extra;
	char *store;

	for (size_t i = 0; i < d->field_count; i++)
		if (keys[i].type >= TYPE_UNSIGNED_LIST && event->values[i].data)
			list_bytes += 4 * (size_t)event->values[i].number;
	store = buffer_room(&maker->lists, list_bytes);
	r->extras = extra = ARRAY_RESERVE(&maker->extras, d->field_count + event->extra_count);
	for (size_t i = 0; i < d->field_count; i++) {
		if (value_is_absent(event->values[i]))
			continue;
		*extra = keys[i];
		set_argument(extra++, &d->fields[i], event->values[i], event->type->kernel, &store);
	}
	for (size_t i = 0; i < event->extra_count; i++)
		*extra++ = event->extras[i];
	r->extra_count = (size_t)(extra - r->extras);
}

void record_of_event(struct record_maker *maker, const struct ftrace_event *event, struct record *r)
{
	record_start(r, &event_kind);
	r->time = event->time;
	r->cpu = event->cpu;
	r->pid = event->tgid;
	r->tid = event->tid;
	record_set_span(r, EVENT_EVENT, event->type->name);
	if (event->type->system.len)
		record_set_span(r, EVENT_SYSTEM, event->type->system);
	if (!event->tid || event->comm.data)
		record_set_span(r, EVENT_COMM, event->tid ? event->comm : span_of("<idle>"));
	if (event->flags[0])
		record_set_data(r, EVENT_FLAGS, event->flags, FLAG_LETTERS);
	if (event->type->is_namesake)
		record_set(r, EVENT_FORMAT, event->type->id);
	if (event->instance.len)
		record_set_span(r, EVENT_INSTANCE, event->instance);
	if (event->clock.len)
		record_set_span(r, EVENT_CLOCK, event->clock);
	if (event->is_leaf)
		record_set(r, EVENT_DURATION, event->duration);
	set_arguments(maker, event, r);
}

void record_maker_free(struct record_maker *maker)
{
	free(maker->extras.items);
	free(maker->lists.data);
}
