/* --dump: chains as they were recorded, in the layout of `perf report -D`, with the markers named. */
#ifndef STACK_LAYOUT_DUMP_H
#define STACK_LAYOUT_DUMP_H

#include "base/input.h"
#include "line/record.h"

/* For a SAMPLE or a CALLCHAIN_DEFERRED record. */
void dump_record(struct output *out, const struct record *record);
/* Copies the text of `perf report -D` and adds the names that it lacks. Returns whether it held any chain. */
bool dump_text(struct input *in, struct output *out);

#endif
