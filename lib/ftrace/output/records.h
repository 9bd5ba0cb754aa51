/* Events to EVENT records. All zeros is a fresh start. */
#ifndef FTRACE_OUTPUT_RECORDS_H
#define FTRACE_OUTPUT_RECORDS_H

#include "ftrace/type.h"
#include "records/event_kinds.h"

struct record_maker {
	ARRAY(struct extra) extras;
	struct buffer lists;
};

/* The record lasts until the next call. */
void record_of_event(struct record_maker *maker, const struct ftrace_event *event, struct record *r);
void record_maker_free(struct record_maker *maker);

#endif
