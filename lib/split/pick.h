/* perfsplit --event: keeps the samples of some events, and tells later tools which those are. */
#ifndef SPLIT_PICK_H
#define SPLIT_PICK_H

#include "line/filter.h"
#include "records/perf_kinds.h"

struct picker {
	struct name_filter samples;
	struct name_filter attrs; /* the same names; an event without samples is no match worth counting */
	struct table names;	  /* by the event's index */
	ARRAY(uint64_t) growth;
};

/* `names` is the option's value, or NULL. */
void picker_init(struct picker *picker, const char *names);
/* Call after an ATTR record has been sent. Sends a PICKED record if its event is wanted. */
void picker_note_attr(struct picker *picker, const struct record *attr, const struct sink *sink);
/* The sample if it is wanted, else NULL. Of a group read it is `copy`, where only wanted counters have grown. */
const struct record *picker_choose(struct picker *picker, const struct record *sample, struct record *copy);
void picker_finish(struct picker *picker, struct diag *diag);

void picked_record(struct record *r, struct str event);

#endif
