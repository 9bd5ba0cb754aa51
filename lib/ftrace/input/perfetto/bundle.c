#include "ftrace/input/perfetto/bundle.h"

#include "ftrace/event.h"

enum {
	CPU = 1,
	LOST_EVENTS = 3,
	COMPACT_SCHED = 4,
	CLOCK = 5,
	CLOCK_TIME = 6,
	BOOT_TIME = 7,
	PAGE_ERROR = 8,
	PREVIOUS_END = 10,
};
/* Of compact_sched, which has no field 0. */
enum { SWITCH_TIMES = 1, SWITCH_STATES, SWITCH_PIDS, SWITCH_PRIOS, COMPACT_NAME, SWITCH_COMMS };
enum { WAKING_TIMES = 7, WAKING_PIDS, WAKING_CPUS, WAKING_PRIOS, WAKING_COMMS, WAKING_FLAGS };

bool message_split(struct str message, struct proto_field *fields, size_t count)
{
	struct cursor c = proto_message(message);

	for (size_t i = 0; i < count; i++)
		fields[i] = (struct proto_field){ .bytes = { "", 0 } };
	for (struct proto_field field; proto_next(&c, &field);)
		if (field.number < count)
			fields[field.number] = field;
	return !c.failed;
}

struct wire_event event_parse(struct str bytes)
{
	struct cursor c = proto_message(bytes);
	struct wire_event event = { .tid = -1, .bytes = bytes, .payload = { "", 0 } };

	for (struct proto_field field; proto_next(&c, &field);) {
		if (field.type == WIRE_BYTES) {
			event.number = field.number;
			event.payload = field.bytes;
		} else if (field.number == EVENT_TIME) {
			event.time = field.value;
		} else if (field.number == EVENT_TID) {
			event.tid = (int32_t)field.value;
		}
	}
	event.is_damaged = c.failed;
	return event;
}

/* Each array must come packed and in one piece, as every recorder writes it. */
static bool parse_compact(struct bundle *bundle, struct str bytes)
{
	struct cursor c = proto_message(bytes);

	for (struct proto_field field; proto_next(&c, &field);) {
		if (field.number >= COMPACT_FIELDS)
			continue;
		if (field.type != WIRE_BYTES || bundle->compact[field.number].len ||
		    bundle->names.count > COMPACT_NAMES_MAX)
			return false;
		bundle->has_long_name |= field.number == COMPACT_NAME && field.bytes.len > NAME_LIMIT_BYTES;
		if (field.number == COMPACT_NAME)
			*ARRAY_ADD(&bundle->names) = field.bytes;
		else
			bundle->compact[field.number] = field.bytes;
	}
	return !c.failed;
}

static inline void extend(struct str *run, const uint8_t *start, const uint8_t *end)
{
	if (!run->data)
		run->data = (const char *)start;
	run->len = (size_t)((const char *)end - run->data);
}

ALWAYS_INLINE const uint8_t *skip_short_events(struct cursor *c)
{
	for (struct str bytes; take_short_event(c, &bytes);)
		continue;
	return c->pos;
}

static void take_number(struct bundle *bundle, uint64_t number, uint64_t value)
{
	if (number == CPU)
		bundle->cpu = (uint32_t)value;
	else if (number == LOST_EVENTS)
		bundle->follows_loss |= value != 0;
	else if (number == CLOCK)
		bundle->clock = value;
	else if (number == CLOCK_TIME || number == BOOT_TIME)
		bundle->to_boot += number == BOOT_TIME ? value : -value;
	else if (number == PREVIOUS_END)
		bundle->previous_end = value;
	bundle->tells_previous_end |= number == PREVIOUS_END;
}

void bundle_parse(struct bundle *bundle, struct str bytes)
{
	struct cursor c = proto_message(bytes);
	const uint8_t *start = c.pos;

	*bundle = (struct bundle){ .names = { bundle->names.items, 0, bundle->names.capacity } };
	for (struct proto_field field; proto_next(&c, &field); start = c.pos) {
		if (field.type != WIRE_BYTES)
			take_number(bundle, field.number, field.value);
		else if (field.number == BUNDLE_EVENT)
			extend(&bundle->events, start, skip_short_events(&c));
		else if (field.number == BUNDLE_DESCRIPTOR)
			extend(&bundle->descriptors, start, c.pos);
		else if (field.number == PAGE_ERROR)
			bundle->skips_some = true;
		else if (field.number == COMPACT_SCHED && !parse_compact(bundle, field.bytes))
			cursor_fail(&c);
		if (c.failed)
			break;
	}
	if (c.failed)
		bundle->damage = start;
	if (c.failed || bundle->has_long_name)
		memset(bundle->compact, 0, sizeof bundle->compact);
}

struct compact_cursor compact_open(const struct bundle *bundle, enum compact_list list)
{
	static const struct {
		uint8_t times, details, pids, prios, comms, flags;
	} lists[] = {
		[COMPACT_WAKINGS] = { WAKING_TIMES, WAKING_CPUS, WAKING_PIDS, WAKING_PRIOS, WAKING_COMMS,
				      WAKING_FLAGS },
		[COMPACT_SWITCHES] = { SWITCH_TIMES, SWITCH_STATES, SWITCH_PIDS, SWITCH_PRIOS, SWITCH_COMMS, 0 },
	};
	const struct str *arrays = bundle->compact;

	return (struct compact_cursor){
		.bundle = bundle,
		.times = proto_message(arrays[lists[list].times]),
		.details = proto_message(arrays[lists[list].details]),
		.pids = proto_message(arrays[lists[list].pids]),
		.prios = proto_message(arrays[lists[list].prios]),
		.comms = proto_message(arrays[lists[list].comms]),
		.flags = proto_message(arrays[lists[list].flags]),
		.has_flags = arrays[lists[list].flags].len,
	};
}
