/* Record lines that an earlier release saved: the first one left off-CPU samples packed in their `raw`. */
#ifndef PERF_MIGRATION_H
#define PERF_MIGRATION_H

#include "perf/recording.h"

/* All zeros has seen no line. */
struct migration {
	bool has_off_cpu_event;
	struct perf_recording recording; /* its byte order and threads */
	struct record migrated;
};

/* Whether migration_take() needs to see the line. */
static inline bool migration_wants(const struct migration *migration, const struct record *line)
{
	return migration->has_off_cpu_event || line->kind == &perf_kinds[KIND_ATTR] ||
	       line->kind == &perf_kinds[KIND_HEADER];
}

/* The line as this release would have written it. Valid until the next call. */
const struct record *migration_take(struct migration *migration, const struct record *line);
void migration_free(struct migration *migration);

#endif
