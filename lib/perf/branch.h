/* The branch stack of a sample. */
#ifndef PERF_BRANCH_H
#define PERF_BRANCH_H

#include "perf/recording.h"

void branches_decode(struct perf_recording *rec, const struct attr *attr, struct cursor *c, struct record *r);

#endif
