/* The sample_id that ends kernel records other than samples: whose they are, and when and where they happened. */
#ifndef PERF_TRAILER_H
#define PERF_TRAILER_H

#include "perf/recording.h"

struct trailer {
	const struct attr *attr; /* NULL if there are no events */
	bool attr_is_known;	 /* otherwise it is only the one whose layout applies */
	uint64_t time;
	int64_t cpu, pid, tid;
};

struct trailer trailer_read(const struct perf_recording *rec, const struct raw_record *raw);

#endif
