/* The filters on data lines: by column, and by name. Each warns at the end if it never matched. */
#ifndef LINE_FILTER_H
#define LINE_FILTER_H

#include "base/diag.h"
#include "base/intern.h"
#include "base/mem.h"
#include "line/kinds.h"

struct range {
	uint64_t first, last;
};

struct column_filter {
	const char *text;
	ARRAY(struct range) ranges;
	bool matched;
};

/* All zeros keeps everything. */
struct filter {
	struct column_filter columns[COLUMN_COUNT];
	bool active;
};

/* `text` is the option's value, or NULL. A bad one is a usage error. */
void filter_set(struct filter *filter, enum column column, const char *text);
bool filter_matches(struct filter *filter, enum kind_role role, uint64_t time, int64_t cpu, int64_t pid, int64_t tid);
void filter_finish(struct filter *filter, struct diag *diag);

static inline bool filter_keeps(struct filter *filter, const struct record *r)
{
	return !filter->active || r->kind->role == ROLE_SIDE ||
	       filter_matches(filter, r->kind->role, r->time, r->cpu, r->pid, r->tid);
}

struct name_pattern {
	const char *text;
	bool matched;
};

/* Names or shell patterns, parted by commas and spelt as on the command line or as in a record line. */
struct name_filter {
	const char *option, *text; /* text is NULL if the option was not given */
	ARRAY(struct name_pattern) patterns;
	struct intern verdicts; /* so that each name is matched once */
};

void name_filter_init(struct name_filter *filter, const char *option, const char *text);
bool name_filter_matches(struct name_filter *filter, struct span name);
void name_filter_finish(struct name_filter *filter, struct diag *diag);

static inline bool name_filter_keeps(struct name_filter *filter, struct span name)
{
	return !filter->text || name_filter_matches(filter, name);
}

#endif
