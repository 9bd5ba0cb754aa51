/* Events to EVENT records, with no more keys than are wanted. */
#ifndef FTRACE_OUTPUT_RECORDS_H
#define FTRACE_OUTPUT_RECORDS_H

#include "ftrace/output/text.h"

/* Set the first three and leave the rest zero. */
struct record_maker {
	struct text_printer *text;
	uint64_t wanted; /* of the kind's fields */
	bool wants_all_arguments;
	ARRAY(struct str) keys;
	struct table plans; /* by type */
	struct arena arena;
	ARRAY(struct extra) extras;
	struct buffer store, shown;
};

/* Whether it is a column or in the table of EVENT, rather than a field of an event. */
bool is_own_event_key(struct str key);
/* For each key that is asked for by name. An argument's may lack its prefix. */
void record_maker_name_key(struct record_maker *maker, struct str key);
/* Whether the records need more of the type's events than their headers. It may prepare the type. */
bool record_maker_needs_fields(struct record_maker *maker, struct event_type *type);
/* The record lasts until the next call, or until the text printer is used. */
void record_of_event(struct record_maker *maker, const struct ftrace_event *event, struct record *r);
void record_maker_free(struct record_maker *maker);

#endif
