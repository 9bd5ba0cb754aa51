/* A bundle: consecutive events of one CPU, as messages and as the parallel arrays of compact_sched. */
#ifndef FTRACE_INPUT_PERFETTO_BUNDLE_H
#define FTRACE_INPUT_PERFETTO_BUNDLE_H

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
/* What the quick way to read a short event may look at, whatever the event's own length. */
#define SHORT_EVENT_ROOM (5 + 128 + 8)

enum compact_list { COMPACT_WAKINGS, COMPACT_SWITCHES };

/* All zeros to begin with; it can be filled again and again. Release with free(names.items). */
struct bundle {
	uint32_t cpu;
	bool follows_loss, tells_previous_end;
	bool skips_some;    /* the recorder could not read part of a kernel page */
	bool has_long_name; /* past the limit, so the compact events are left out */
	uint64_t previous_end;
	uint64_t clock, to_boot; /* to_boot is what turns the clock's time into boot time */
	const void *damage;	 /* the first byte that could not be read, or NULL */

	struct str events, descriptors; /* each runs from the first such field to the last */
	struct str compact[COMPACT_FIELDS];
	ARRAY(struct str) names;
};

struct wire_event {
	uint64_t time, number;
	int32_t tid; /* negative if absent */
	bool is_damaged;
	struct str bytes, payload; /* all of it, and the message in it */
};

struct compact_event {
	uint64_t time;
	uint64_t detail; /* a switch's prev_state, or a waking's target_cpu */
	int32_t pid, prio;
	int32_t flags; /* negative if absent */
	struct str comm;
};

struct compact_cursor {
	const struct bundle *bundle;
	struct cursor times, details, pids, prios, comms, flags;
	bool has_flags, failed;
	uint64_t time;
};

void bundle_parse(struct bundle *bundle, struct str bytes);

/* The next field of that number that holds bytes. False at the end. */
ALWAYS_INLINE bool next_part(struct cursor *c, uint64_t number, struct str *part)
{
	for (struct proto_field field; proto_next(c, &field);)
		if (field.number == number && field.type == WIRE_BYTES) {
			*part = field.bytes;
			return true;
		}
	return false;
}

/* fields[n] becomes the last field numbered n, for n below `count`; its number is 0 if there is none. */
bool message_split(struct str message, struct proto_field *fields, size_t count);

/* Steps over the bundle's next field if it is an event of less than 128 bytes, as nearly all are. */
ALWAYS_INLINE bool take_short_event(struct cursor *c, struct str *bytes)
{
	size_t head;

	if (c->left < SHORT_EVENT_ROOM || *c->pos != (BUNDLE_EVENT << 3 | WIRE_BYTES))
		return false;
	if ((load32(c->pos + 1, false) | 0x7f) == 0x008080ff)
		head = 5; /* the length is padded */
	else if (c->pos[1] < 0x80)
		head = 2;
	else
		return false;
	*bytes = (struct str){ (const char *)c->pos + head, c->pos[1] & 0x7fU };
	return cursor_skip(c, head + bytes->len);
}

/* Takes a varint of up to `most` (1 to 8) bytes as it lies, without a branch on its length. False for a longer one. */
ALWAYS_INLINE bool take_raw_varint(const char **at, unsigned most, uint64_t *raw)
{
	uint64_t word = load64(*at, false), ends = ~word & 0x8080808080808080 >> (64 - 8 * most);

	if (UNLIKELY(!ends))
		return false;
	*at += (unsigned)__builtin_ctzll(ends) / 8 + 1;
	*raw = word & (ends ^ (ends - 1));
	return true;
}

ALWAYS_INLINE uint64_t wide_value(uint64_t raw)
{
	raw = (raw & 0x007f007f007f007f) | (raw & 0x7f007f007f007f00) >> 1;
	raw = (raw & 0x00003fff00003fff) | (raw & 0x3fff00003fff0000) >> 2;
	return (raw & 0x0fffffff) | raw >> 32 << 28;
}

/* Of up to three bytes, which nearly any pid or tag fits. */
ALWAYS_INLINE uint32_t narrow_value(uint64_t raw)
{
	return (uint32_t)((raw & 0x7f) | (raw >> 1 & 0x3f80) | (raw >> 2 & 0x1fc000));
}

/* The varints that begin a short event, as they lie. */
struct event_head {
	uint64_t time, tid, tag;
	const char *end;
};

/* False unless it begins with its time, thread and message in that order, as recorders write it. */
ALWAYS_INLINE bool take_usual_head(const char *at, struct event_head *head)
{
	if (*at++ != EVENT_TIME << 3 || !take_raw_varint(&at, 8, &head->time) || *at++ != EVENT_TID << 3 ||
	    !take_raw_varint(&at, 3, &head->tid) || (*at & 7) != WIRE_BYTES || !take_raw_varint(&at, 3, &head->tag))
		return false;
	head->end = at;
	return true;
}

/* False unless the event is such a head and its message. */
ALWAYS_INLINE bool parse_usual_event(struct wire_event *event)
{
	struct event_head head;
	ptrdiff_t left;
	uint32_t size;

	if (!take_usual_head(event->bytes.data, &head) || !(event->number = narrow_value(head.tag) >> 3))
		return false;
	event->time = wide_value(head.time);
	event->tid = (int32_t)narrow_value(head.tid);
	/* The message's length is what remains, in one byte or padded to four. */
	left = event->bytes.data + event->bytes.len - head.end;
	size = load32(head.end, false);
	if (size & 0x80) {
		event->payload = (struct str){ head.end + 4, size ^ 0x808080 };
		return left - 4 == (int64_t)(size ^ 0x808080);
	}
	event->payload = (struct str){ head.end + 1, size & 0x7f };
	return left - 1 == (int64_t)(size & 0x7f);
}

struct wire_event event_parse(struct str bytes);

/* The next of bundle->events. False at the end. */
ALWAYS_INLINE bool event_next(struct cursor *c, struct wire_event *event)
{
	bool is_short = take_short_event(c, &event->bytes);

	event->is_damaged = false;
	if (!is_short && !next_part(c, BUNDLE_EVENT, &event->bytes))
		return false;
	if (UNLIKELY(!is_short || !parse_usual_event(event)))
		*event = event_parse(event->bytes);
	return true;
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
