#include "ftrace/output/records.h"

#include "base/parse.h"
#include "line/value_parse.h"

/* "0x" and 16 digits. Where a field may hold a string, nothing else counts as an address. */
#define ADDRESS_LEN 18

static const struct extra *keys_of(struct event_type *type, struct arena *arena)
{
	const struct event_format *d = &type->description;
	struct extra *keys;

	if (type->keys)
		return type->keys;
	keys = arena_alloc(arena, (d->field_count + 1) * sizeof *keys);
	for (size_t i = 0; i < d->field_count; i++) {
		struct span name = d->fields[i].name;
		char *key = arena_alloc(arena, strlen(ARGUMENT_PREFIX) + name.len);

		keys[i].key.data = key;
		keys[i].key.len = (size_t)(put_bytes(PUT_LITERAL(key, ARGUMENT_PREFIX), name.data, name.len) - key);
		keys[i].type = type_of_field(&d->fields[i]);
	}
	return type->keys = keys;
}

static bool may_hold_string(const struct event_field *field)
{
	return field->placement == PLACE_NUMBER && field->uses & USED_AS_TEXT;
}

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
		!value.data && may_hold_string(field) ? table_get(&kernel->strings, value.number) : NULL;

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

static void set_arguments(struct records *records, struct catalog *catalog, const struct trace_event *event,
			  struct record *r)
{
	const struct event_format *d = &event->type->description;
	const struct extra *keys = keys_of(event->type, &catalog->arena);
	size_t list_bytes = 0;
	struct extra *extra;
	char *store;

	for (size_t i = 0; i < d->field_count; i++)
		if (keys[i].type >= TYPE_UNSIGNED_LIST && event->values[i].data)
			list_bytes += 4 * (size_t)event->values[i].number;
	store = buffer_room(&records->lists, list_bytes);
	r->extras = extra = ARRAY_RESERVE(&records->extras, d->field_count + event->extra_count);
	for (size_t i = 0; i < d->field_count; i++) {
		if (value_is_absent(event->values[i]))
			continue;
		*extra = keys[i];
		set_argument(extra++, &d->fields[i], event->values[i], &catalog->kernel, &store);
	}
	for (size_t i = 0; i < event->extra_count; i++)
		*extra++ = event->extras[i];
	r->extra_count = (size_t)(extra - r->extras);
}

void record_of_event(struct records *records, struct catalog *catalog, const struct trace_event *event,
		     struct record *r)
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
	set_arguments(records, catalog, event, r);
}

/* In place: the items only get smaller. */
static struct value narrow_list(struct value list, unsigned size, bool big)
{
	char *bytes = (char *)list.data, item[8];

	for (size_t i = 0; i < list.number; i++) {
		store64(item, value_item(&list, i), big);
		memcpy(bytes + i * size, item + (big ? 8 - size : 0), size);
	}
	return (struct value){ list.number * size, bytes };
}

static bool parse_number(struct span text, const struct event_field *field, uint64_t *number)
{
	int64_t negative;

	if (may_hold_string(field) && (text.len != ADDRESS_LEN || text.data[1] != 'x'))
		return false;
	if (parse_unsigned(text, number))
		return true;
	if (!parse_signed(text, &negative))
		return false;
	*number = (uint64_t)negative;
	return true;
}

static bool parse_argument(struct span text, const struct event_field *field, enum type type, bool big, char **store,
			   struct value *value)
{
	uint64_t number;

	if (field->placement == PLACE_NUMBER && parse_number(text, field, &number)) {
		*value = value_of_number(fit(number, field->type.size, field->type.is_signed));
		return true;
	}
	/* What is no number is a name for one. */
	if (!parse_value(text, &(struct field){ .type = type < TYPE_TEXT ? TYPE_TEXT : type }, value, store))
		return false;
	if (type >= TYPE_UNSIGNED_LIST)
		*value = narrow_list(*value, field->type.target_size, big);
	return true;
}

/* Keys nearly always come in order, so the search begins where the last one ended. Returns `count` if it fails. */
static size_t find_key(const struct extra *keys, size_t count, size_t start, struct span key)
{
	for (size_t tried = 0, i = start; tried < count; tried++, i++) {
		i = i < count ? i : 0;
		if (span_equal(keys[i].key, key))
			return i;
	}
	return count;
}

static void parse_arguments(struct records *records, struct catalog *catalog, const struct record *r,
			    struct event_type *type, struct value *values)
{
	const struct event_format *d = &type->description;
	const struct extra *keys = keys_of(type, &catalog->arena);
	size_t room = 0, next = 0;
	char *store;

	for (size_t i = 0; i < d->field_count; i++)
		values[i] = value_absent();
	for (size_t i = 0; i < r->extra_count; i++)
		room += PARSED_MAX(r->extras[i].value.number);
	store = buffer_room(&records->parsed, room);
	records->strangers.count = 0;
	for (size_t i = 0; i < r->extra_count; i++) {
		const struct extra *extra = &r->extras[i];
		size_t field = find_key(keys, d->field_count, next, extra->key);

		if (field == d->field_count) {
			*ARRAY_ADD(&records->strangers) = *extra;
			continue;
		}
		next = field + 1;
		if (parse_argument(value_span(&extra->value), &d->fields[field], keys[field].type, catalog->kernel.big,
				   &store, &values[field]))
			continue;
		values[field] = value_absent();
		diag_damage(catalog->diag, NO_OFFSET, "%.*s of event %.*s cannot be '%.*s'", SPAN_ARGS(extra->key),
			    SPAN_ARGS(type->name), SPAN_ARGS(value_span(&extra->value)));
	}
}

static void parse_flags(struct span letters, struct trace_event *event)
{
	for (size_t i = 0; letters.len && i < FLAG_LETTERS; i++)
		event->flags[i] =
			(char)(i < letters.len && (uint8_t)letters.data[i] - 0x21U < 0x5e ? letters.data[i] : '.');
}

void event_of_record(struct records *records, struct catalog *catalog, const struct record *r, struct value *values,
		     struct trace_event *event)
{
	parse_arguments(records, catalog, r, event->type, values);
	event->values = values;
	event->extras = records->strangers.items;
	event->extra_count = records->strangers.count;
	event->time = r->time;
	event->cpu = r->cpu;
	event->tgid = r->pid;
	event->tid = r->tid;
	if (record_has(r, EVENT_COMM))
		event->comm = record_span(r, EVENT_COMM);
	parse_flags(record_span(r, EVENT_FLAGS), event);
	event->instance = record_span(r, EVENT_INSTANCE);
	event->clock = record_span(r, EVENT_CLOCK);
	event->is_leaf = record_has(r, EVENT_DURATION);
	event->duration = record_number(r, EVENT_DURATION, 0);
}

void records_free(struct records *records)
{
	free(records->extras.items);
	free(records->strangers.items);
	free(records->lists.data);
	free(records->parsed.data);
}
