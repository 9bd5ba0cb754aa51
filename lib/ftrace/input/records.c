/* Events from records: tracepoint samples of perf.data or perfsplit, and ftfmt's own lines. */
#include "base/parse.h"
#include "cli/record_source.h"
#include "ftrace/input/payload.h"
#include "ftrace/input/stream.h"
#include "ftrace/text/types.h"
#include "line/value_parse.h"
#include "records/perf_kinds.h"

#define ATTR_TYPE_TRACEPOINT 2
/* "0x" and 16 digits. Where a field may hold a string, nothing else counts as an address. */
#define ADDRESS_LEN 18

struct record_reader {
	struct record_source source;
	struct ftrace_recording *recording; /* that takes the metadata */
	add_recording_function *add_recording;
	void *context;
	struct intern recordings;   /* by the names of those files */
	struct intern other_events; /* the names of those that are no tracepoints, whose raw data is something else */
	ARRAY(struct extra) unknown_keys;
	struct buffer parsed;
};

static struct str chain_of(const struct record *r, unsigned field)
{
	return record_has(r, field) ? (struct str){ r->values[field].data, record_count(r, field) * sizeof(uint64_t) }
				    : (struct str){ 0 };
}

static void take_sample(struct record_reader *reader, const struct record *r)
{
	struct ftrace_recording *recording = reader->recording;
	struct str payload = record_str(r, SAMPLE_RAW);
	struct ftrace_event event = { .time = r->time, .cpu = r->cpu, .tid = r->tid, .tgid = r->pid };

	if (payload.len < PAYLOAD_HEADER_SIZE || intern_find(&reader->other_events, record_str(r, SAMPLE_EVENT))) {
		sink_put(&recording->sink->records, r);
		return;
	}
	/* A task that has been reaped has no ids for perf. */
	if (event.tid < 0)
		event.tid = payload_tid(payload, recording->catalog.kernel.big);
	if (record_has(r, SAMPLE_COMM))
		event.comm = record_str(r, SAMPLE_COMM);
	if (recording->keeps_chains)
		event.chain = chain_of(r, SAMPLE_CHAIN);
	if (payload_decode(recording, payload, NO_OFFSET, &event))
		recording_put_event(recording, &event);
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

static bool parse_number(struct str text, const struct event_field *field, uint64_t *number)
{
	int64_t negative;

	if (field_may_hold_string(field) && (text.len != ADDRESS_LEN || text.data[1] != 'x'))
		return false;
	if (parse_unsigned(text, number))
		return true;
	if (!parse_signed(text, &negative))
		return false;
	*number = (uint64_t)negative;
	return true;
}

static bool parse_argument(struct str text, const struct event_field *field, enum type type, bool big, char **store,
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
static size_t find_key(const struct extra *keys, size_t count, size_t start, struct str key)
{
	for (size_t tried = 0, i = start; tried < count; tried++, i++) {
		i = i < count ? i : 0;
		if (str_equal(keys[i].key, key))
			return i;
	}
	return count;
}

static void parse_arguments(struct record_reader *reader, const struct record *r, const struct event_type *type,
			    struct value *values)
{
	const struct event_format *d = &type->format;
	const struct extra *keys = type->keys;
	size_t room = 0, next = 0;
	char *store;

	reader->parsed.len = 0;
	for (size_t i = 0; i < d->field_count; i++)
		values[i] = value_absent();
	for (size_t i = 0; i < r->extra_count; i++)
		room += PARSED_MAX(r->extras[i].value.number);
	store = buffer_room(&reader->parsed, room);
	reader->unknown_keys.count = 0;
	for (size_t i = 0; i < r->extra_count; i++) {
		const struct extra *extra = &r->extras[i];
		size_t field = find_key(keys, d->field_count, next, extra->key);

		if (field == d->field_count) {
			*ARRAY_ADD(&reader->unknown_keys) = *extra;
			continue;
		}
		next = field + 1;
		if (parse_argument(value_str(&extra->value), &d->fields[field], keys[field].type, type->kernel->big,
				   &store, &values[field]))
			continue;
		values[field] = value_absent();
		diag_damage(reader->recording->catalog.diag, NO_OFFSET, "%.*s of event %.*s cannot be '%.*s'",
			    STR_ARGS(extra->key), STR_ARGS(type->name), STR_ARGS(value_str(&extra->value)));
	}
}

static void parse_flags(struct str letters, struct ftrace_event *event)
{
	size_t count = FLAG_LETTERS + (letters.len == FLAG_LAZY_DEPTH + 1);

	for (size_t i = 0; letters.len && i < count; i++)
		event->flags[i] =
			(char)(i < letters.len && letters.data[i] > ' ' && letters.data[i] <= '~' ? letters.data[i]
												  : '.');
}

/* The arguments as the line has them. */
static struct value join_arguments(struct buffer *body, const struct record *r)
{
	body->len = 0;
	for (size_t i = 0; i < r->extra_count; i++) {
		struct str key = r->extras[i].key, value = value_str(&r->extras[i].value);

		if (!str_starts(key, ARGUMENT_PREFIX))
			continue;
		key = str_from(key, strlen(ARGUMENT_PREFIX));
		buffer_add(body, " ", body->len != 0);
		buffer_add(body, key.data, key.len);
		buffer_add(body, "=", 1);
		buffer_add(body, value.data, value.len);
	}
	return value_of_bytes(buffer_str(body));
}

/* NULL past the catalog's limits. */
static struct event_type *type_of_line(struct catalog *catalog, const struct record *r)
{
	struct str system = record_str(r, EVENT_SYSTEM), name = record_str(r, EVENT_EVENT);
	struct event_type *type = catalog_type(catalog, record_number(r, EVENT_FORMAT, NO_TYPE_ID));

	if (!type && !record_has(r, EVENT_SYSTEM) && record_has(r, EVENT_TEXT))
		return text_type(catalog, name, record_str(r, EVENT_TEXT));
	if (!type)
		type = catalog_find(catalog, system, name);
	if (!type) {
		type = catalog_add(catalog, NO_TYPE_ID, system, name, str_of(FORMATLESS_DESCRIPTION));
		type->is_formatless = true;
		type->stack_kind = STACK_NONE;
	}
	return type;
}

/* An instance has the name of its file, and may add a colon and that of a buffer. */
static struct ftrace_recording *recording_of(const struct record_reader *reader, struct str instance)
{
	const struct interned *found = intern_find(&reader->recordings, instance);
	const char *colon = instance.len ? memrchr(instance.data, ':', instance.len) : NULL;

	if (!found && colon)
		found = intern_find(&reader->recordings, str_between(instance.data, colon));
	return found ? found->value : reader->recording;
}

static void begin_recording(struct record_reader *reader, const struct record *r)
{
	struct ftrace_recording *added;

	recording_end_metadata(reader->recording);
	sink_put(&reader->recording->sink->records, r);
	added = reader->add_recording(reader->context, reader->recording->sink);
	if (added)
		intern_add(&reader->recordings, record_str(r, RECORDING_NAME))->value = reader->recording = added;
}

static void take_line(struct record_reader *reader, const struct record *r)
{
	struct ftrace_recording *recording = UNLIKELY(reader->recordings.table.count)
						     ? recording_of(reader, record_str(r, EVENT_INSTANCE))
						     : reader->recording;
	struct ftrace_event event = { .time = r->time, .cpu = r->cpu, .tid = r->tid, .tgid = r->pid };
	enum demand demand;

	event.type = type_of_line(&recording->catalog, r);
	event.values = recording->values;
	demand = event.type ? recording_demand(recording, event.type) : DEMAND_NOTHING;
	if (demand == DEMAND_NOTHING)
		return;
	if (record_has(r, EVENT_COMM))
		event.comm = record_str(r, EVENT_COMM);
	parse_flags(record_str(r, EVENT_FLAGS), &event);
	event.instance = record_str(r, EVENT_INSTANCE);
	event.clock = record_str(r, EVENT_CLOCK);
	event.is_leaf = record_has(r, EVENT_DURATION);
	event.duration = record_number(r, EVENT_DURATION, 0);
	event.has_retval = record_has(r, EVENT_RETVAL);
	event.retval = record_number(r, EVENT_RETVAL, 0);
	if (record_has(r, EVENT_STACK))
		event.stack = record_str(r, EVENT_STACK);
	event.chain = chain_of(r, EVENT_CHAIN);
	event.machine = record_number(r, EVENT_MACHINE, 0);
	if (event.type->is_formatless) {
		event.line = r;
		recording->values[0] = event.type->is_text ? r->values[EVENT_TEXT] : join_arguments(&reader->parsed, r);
	} else if (demand == DEMAND_FIELDS) {
		parse_arguments(reader, r, event.type, recording->values);
		event.extras = reader->unknown_keys.items;
		event.extra_count = reader->unknown_keys.count;
	}
	recording_put_event(recording, &event);
}

static void take_record(void *context, const struct record *r)
{
	struct record_reader *reader = context;
	struct ftrace_recording *recording = reader->recording;
	enum perf_kind kind = perf_kind_of(r);

	if (kind == KIND_ATTR && record_number(r, ATTR_TYPE, ATTR_TYPE_TRACEPOINT) != ATTR_TYPE_TRACEPOINT)
		intern_add(&reader->other_events, record_str(r, ATTR_EVENT));
	recording->has_events |= r->kind == &ftrace_kinds[KIND_SPAN];
	if (kind == KIND_SAMPLE)
		take_sample(reader, r);
	else if (r->kind == &ftrace_kinds[KIND_EVENT])
		take_line(reader, r);
	else if (r->kind == &ftrace_sideband_kinds[KIND_RECORDING])
		begin_recording(reader, r);
	else if (kind == KIND_LOST)
		recording_put_loss(recording, (struct event_loss){ .time = r->time,
								   .cpu = r->cpu,
								   .count = record_number(r, LOST_LOST, UNKNOWN_COUNT),
								   .line = r });
	else
		sink_put(&recording->metadata, r);
}

static bool advance(void *reader, uint64_t *time) /* NOLINT(readability-non-const-parameter) */
{
	(void)time;
	return record_source_step(&((struct record_reader *)reader)->source);
}

/* A LOST record needs a later record to come with, but the count at the end has all. The source has warned of it. */
static void put_uncounted_loss(struct record_reader *reader)
{
	uint64_t count =
		reader->source.lost_samples - u64_min(reader->source.lost_records, reader->source.lost_samples);
	struct record r;

	record_start(&r, &perf_kinds[KIND_LOST]);
	record_set(&r, LOST_LOST, count);
	if (count)
		recording_put_loss(reader->recording,
				   (struct event_loss){ .time = NO_TIME, .cpu = NO_ID, .count = count, .line = &r });
}

static void close_records(void *context)
{
	struct record_reader *reader = context;

	record_source_close(&reader->source);
	put_uncounted_loss(reader);
	intern_free(&reader->other_events);
	intern_free(&reader->recordings);
	free(reader->unknown_keys.items);
	free(reader->parsed.data);
	free(reader);
}

struct event_stream records_open(struct source *input, struct ftrace_recording *recording,
				 add_recording_function *add_recording, void *context)
{
	struct record_reader *reader = mem_resize(NULL, 1, sizeof *reader);

	*reader = (struct record_reader){ .recording = recording, .add_recording = add_recording, .context = context };
	record_source_open(&reader->source, input, NULL, &(struct sink){ .take = take_record, .context = reader });
	return (struct event_stream){ .reader = reader, .advance = advance, .close = close_records };
}
