/* Events to EVENT records, with no more keys than are wanted. */
#ifndef FTRACE_OUTPUT_RECORDS_H
#define FTRACE_OUTPUT_RECORDS_H

#include "ftrace/output/text.h"
#include "line/key_set.h"

struct record_maker {
	struct text_printer *text;
	const struct key_set *keys;
	unsigned uses;	 /* of the keys that it provides */
	uint64_t wanted; /* of the kind's fields */
	bool wants_all_arguments;

	/* Zeros at first. */
	struct table plans; /* by type */
	struct arena arena;
	ARRAY(struct extra) extras;
	struct buffer store, shown;
};

/* A record with only what needs no fields of the event. */
void record_of_header(const struct ftrace_event *event, struct record *r);
/* Whether the records need more of the type's events than their headers. It may prepare the type. */
bool record_maker_needs_fields(struct record_maker *maker, struct event_type *type);
/* The record lasts until the next call, or until the text printer is used. */
void record_of_event(struct record_maker *maker, const struct ftrace_event *event, struct record *r);
void record_maker_free(struct record_maker *maker);

#endif
