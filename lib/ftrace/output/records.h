/* Events to EVENT records, and back. All zeros is a fresh start. */
#ifndef FTRACE_OUTPUT_RECORDS_H
#define FTRACE_OUTPUT_RECORDS_H

#include "ftrace/catalog.h"
#include "records/event_kinds.h"

struct records {
	ARRAY(struct extra) extras, strangers;
	struct buffer lists, parsed;
};

/* The record lasts until the next call. */
void record_of_event(struct records *records, struct catalog *catalog, const struct trace_event *event,
		     struct record *r);
/* The event's type is set and prepared, and `values` has room for its fields. A bad value is reported, and absent. */
void event_of_record(struct records *records, struct catalog *catalog, const struct record *r, struct value *values,
		     struct trace_event *event);
void records_free(struct records *records);

#endif
