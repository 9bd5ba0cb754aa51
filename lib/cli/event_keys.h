/* Checks the keys that the options name against the fields of the input's events. */
#ifndef CLI_EVENT_KEYS_H
#define CLI_EVENT_KEYS_H

#include "line/key_set.h"

struct event_keys {
	struct key_set *keys;
	const char *named_events;    /* the value of --event, or NULL */
	const struct kind *kinds[2]; /* whose own keys hide an event's fields; either may be NULL */
};

/* Whether --event has the event's very name, rather than a pattern or its system. */
bool event_is_named_outright(const struct event_keys *keys, struct str system, struct str name);
/* A test of a key that could also be this field of such an event is a usage error. */
void event_keys_refuse_clash(const struct event_keys *keys, struct str event, struct str field);
/* Does that for each field of `r`, a FORMAT record, and confirms the keys that were taken for one. */
void event_keys_note_format(const struct event_keys *keys, const struct record *r);

#endif
