/* Gives tracepoint samples those of their fields that the options name, as arg_ keys. */
#ifndef SPLIT_SAMPLE_ARGUMENTS_H
#define SPLIT_SAMPLE_ARGUMENTS_H

#include "ftrace/tracepoints.h"
#include "line/key_set.h"

struct sample_arguments {
	ARRAY(const struct key *) keys;
	struct tracepoints tracepoints;
	ARRAY(struct extra) extras;
	struct record record;
};

void sample_arguments_init(struct sample_arguments *arguments, const struct key_set *keys, struct diag *diag);
/* Takes any record. Returns it or, for a sample that has such fields, a copy that lasts until the next call. */
const struct record *sample_arguments_add(struct sample_arguments *arguments, const struct record *record);
void sample_arguments_free(struct sample_arguments *arguments);

#endif
