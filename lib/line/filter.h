/* --where, and its shorthands for one column or field. Each warns at the end if it never matched. */
#ifndef LINE_FILTER_H
#define LINE_FILTER_H

#include "line/kinds.h"
#include "line/name_filter.h"
#include "line/where.h"

struct range {
	uint64_t first, last;
};

/* A number must lie in one of the ranges or, if there are none, have all the bits. */
struct condition {
	const char *option, *text; /* text is NULL if the option was not given */
	ARRAY(struct range) ranges;
	uint64_t bits;
	unsigned field;
	uint64_t if_absent;	/* what stands for the field where a record lacks it */
	const uint64_t *number; /* if set, stands for the field always: the tool keeps it up to date */
	bool matched;
	struct range seen; /* of a column's known values; first > last while there is none */
};

/* All zeros keeps everything. */
struct filter {
	struct condition columns[COLUMN_COUNT];
	const struct kind *subject; /* the kind whose fields are tested */
	ARRAY(struct condition) fields;
	struct where where;
	bool defers_where; /* the tool calls where_holds() itself, as a line alone does not tell all its keys */
	bool active, has_columns;
	bool is_from_relative, is_to_relative; /* the ends of --time, until the first data line fixes them */
	bool saw_tid;
};

/* In these, `text` is the option's value; if it is NULL they do nothing. A bad one is a usage error. */
void filter_set(struct filter *filter, enum column column, const char *text);
void filter_set_where(struct filter *filter, const char *text, const struct kind_set *kinds);
/* A condition on a field of the subject, for the caller to give ranges or bits before the next call. */
struct condition *filter_add(struct filter *filter, unsigned field, const char *option, const char *text);
/* The field of TYPE_NAME must have one of the listed words; that of TYPE_FLAGS, all of them. */
void filter_add_words(struct filter *filter, unsigned field, const char *option, const char *text);
/* Takes the next of the option's words from `list`, and returns its index. */
size_t condition_take_word(const struct condition *condition, struct str *list, const struct word *words, size_t count);

/* The columns alone. */
bool filter_matches(struct filter *filter, enum kind_role role, uint64_t time, int64_t cpu, int64_t pid, int64_t tid);
bool filter_matches_record(struct filter *filter, const struct record *r);
void filter_finish(struct filter *filter, struct diag *diag);

/* Whether --time counts from the start of the data, and none has come yet. */
static inline bool filter_awaits_start(const struct filter *filter)
{
	return filter->is_from_relative || filter->is_to_relative;
}

void filter_set_start(struct filter *filter, uint64_t time);

static inline bool filter_keeps(struct filter *filter, const struct record *r)
{
	return !filter->active || r->kind->role == ROLE_SIDEBAND || filter_matches_record(filter, r);
}

#endif
