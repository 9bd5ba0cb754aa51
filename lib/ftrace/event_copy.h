/* An event as plain bytes that may be moved, for the sinks that hold events back. */
#ifndef FTRACE_EVENT_COPY_H
#define FTRACE_EVENT_COPY_H

#include "base/buffer.h"
#include "ftrace/type.h"

/* What an event that is taken out of its copy points to, besides that copy. All zeros is a fresh start. */
struct event_room {
	ARRAY(struct value) values;
	ARRAY(struct extra) extras;
};

/* Appends a multiple of 8 bytes. */
void event_copy(struct buffer *to, const struct ftrace_event *event);
/* The event's kernel gets back the relocations that it had. */
void event_restore(const void *copy, struct event_room *room, struct ftrace_event *event);
void event_room_free(struct event_room *room);

#endif
