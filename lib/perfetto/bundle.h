/* A bundle: consecutive events of one CPU, as messages and as the parallel arrays of compact_sched. */
#ifndef PERFETTO_BUNDLE_H
#define PERFETTO_BUNDLE_H

#include "base/mem.h"
#include "codec/protobuf.h"

/* Field numbers of an event. */
enum { EVENT_TIME = 1, EVENT_TID = 2 };
/* Numbers of the events that the reader itself looks into. */
enum {
	NUMBER_PRINT = 3,
	NUMBER_SWITCH = 4,
	NUMBER_WAKING = 20,
	NUMBER_RENAME = 236,
	NUMBER_GENERIC = 327,
};
enum { BUNDLE_EVENT = 2, BUNDLE_DESCRIPTOR = 11 };
enum { COMPACT_FIELDS = 13, COMPACT_NAMES_MAX = 65536 };
enum compact_list { COMPACT_WAKINGS, COMPACT_SWITCHES };

/* All zeros to begin with; it can be filled again and again. */
struct bundle {
	uint32_t cpu;
	bool follows_loss, tells_previous_end;
	bool skips_some; /* the recorder could not read part of a kernel page */
	uint64_t previous_end;
	uint64_t clock, to_boot; /* to_boot is what turns the clock's time into boot time */
	const void *damage;	 /* the first byte that could not be read, or NULL */

	struct span events, descriptors; /* each runs from the first such field to the last */
	struct span compact[COMPACT_FIELDS];
	ARRAY(struct span) names;
};

struct wire_event {
	uint64_t time, number;
	int32_t tid; /* negative if absent */
	struct span payload;
};

struct compact_event {
	uint64_t time;
	uint64_t detail; /* a switch's prev_state, or a waking's target_cpu */
	int32_t pid, prio;
	int32_t flags; /* negative if absent */
	struct span comm;
};

struct compact_cursor {
	const struct bundle *bundle;
	struct cursor times, details, pids, prios, comms, flags;
	bool has_flags, failed;
	uint64_t time;
};

void bundle_parse(struct bundle *bundle, struct span bytes);
void bundle_free(struct bundle *bundle);

ALWAYS_INLINE bool take_tag(struct cursor *c, unsigned tag)
{
	return c->left && *c->pos == tag && cursor_skip(c, 1);
}

/* The next field of that number that holds bytes. False at the end. */
ALWAYS_INLINE bool next_part(struct cursor *c, uint64_t number, struct span *part)
{
	for (struct proto_field field; proto_next(c, &field);)
		if (field.number == number && field.type == WIRE_BYTES) {
			*part = field.bytes;
			return true;
		}
	return false;
}

/* fields[n] becomes the last field numbered n, for n below `count`; its number is 0 if there is none. */
bool message_split(struct span message, struct proto_field *fields, size_t count);

/* False if it is damaged. */
ALWAYS_INLINE bool event_parse(struct wire_event *event, struct span bytes)
{
	struct cursor c = proto_message(bytes);

	*event = (struct wire_event){ .tid = -1, .payload = { "", 0 } };
	/* The loop would do, but this is the order that recorders write. */
	if (take_tag(&c, EVENT_TIME << 3))
		event->time = proto_varint(&c);
	if (take_tag(&c, EVENT_TID << 3))
		event->tid = (int32_t)proto_varint(&c);
	for (struct proto_field field; proto_next(&c, &field);) {
		if (field.type == WIRE_BYTES) {
			event->number = field.number;
			event->payload = field.bytes;
		} else if (field.number == EVENT_TIME) {
			event->time = field.value;
		} else if (field.number == EVENT_TID) {
			event->tid = (int32_t)field.value;
		}
	}
	return !c.failed;
}

struct compact_cursor compact_open(const struct bundle *bundle, enum compact_list list);

/* False at the end, and with `failed` set if the arrays are damaged or differ in length. */
ALWAYS_INLINE bool compact_next(struct compact_cursor *c, struct compact_event *event)
{
	uint64_t comm;

	if (!c->times.left) {
		c->failed = c->details.left || c->pids.left || c->prios.left || c->comms.left || c->flags.left;
		return false;
	}
	event->time = c->time += proto_varint(&c->times);
	event->detail = proto_varint(&c->details);
	event->pid = (int32_t)proto_varint(&c->pids);
	event->prio = (int32_t)proto_varint(&c->prios);
	event->flags = c->has_flags ? (uint8_t)proto_varint(&c->flags) : -1;
	comm = proto_varint(&c->comms);
	c->failed = c->times.failed | c->details.failed | c->pids.failed | c->prios.failed | c->comms.failed |
		    c->flags.failed | (comm >= c->bundle->names.count);
	if (c->failed)
		return false;
	event->comm = c->bundle->names.items[comm];
	return true;
}

#endif
