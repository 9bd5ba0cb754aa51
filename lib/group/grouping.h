/* --by, --value, --rate and --distinct: a row of figures for each distinct value of some keys, in lines of any kind. */
#ifndef GROUP_GROUPING_H
#define GROUP_GROUPING_H

#include "base/output.h"
#include "group/statistics.h"
#include "group/tuple_set.h"
#include "line/where.h"

#define GROUP_KEYS_MAX 32

/* The options' values, each NULL if it was not given. */
struct group_options {
	const char *by, *value, *rate, *distinct;
};

/* A count for each row. */
typedef ARRAY(uint64_t) row_counts;

struct grouping {
	struct diag *diag;
	struct key *keys[GROUP_KEYS_MAX];
	struct str names[GROUP_KEYS_MAX]; /* in records */
	size_t key_count;
	struct key *value_key, *distinct_key; /* either may be NULL */
	struct key default_key, clock_key;
	struct where rate;

	struct kind kind; /* GROUP, with the types that the figures turn out to have */
	struct field fields[FIGURES];

	struct tuple_set rows, distinct_values;
	row_counts counts, matches, distinct_counts;
	struct statistics statistics;
	const struct field *value_field;  /* of the first line that had a value */
	bool is_duration[GROUP_KEYS_MAX]; /* each key */
	uint64_t line_count, valueless_count;
	bool has_negative_values, has_ticks, has_nanoseconds;
	struct buffer tuple, store;
};

/* `kinds` has the kinds of the lines that will come. A mistake in an option is a usage error. */
void grouping_init(struct grouping *grouping, const struct group_options *options, struct key_set *keys,
		   const struct key_scope *kinds, struct diag *diag);
/* `lists` is for --rate, and may be NULL. */
void grouping_add(struct grouping *grouping, const struct record *record, const struct where_lists *lists);
/* Hands over GROUP records, or prints a table if `records` is NULL; then frees. */
void grouping_finish(struct grouping *grouping, const struct sink *records, struct output *out);
/* The part of that which sorts and writes the rows, once the values are ranked. */
void group_rows_write(struct grouping *grouping, const struct sink *records, struct output *out);

#endif
