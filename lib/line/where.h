/* --where: an expression over the keys of a record, bound once to each kind that it meets. */
#ifndef LINE_WHERE_H
#define LINE_WHERE_H

#include "base/buffer.h"
#include "base/diag.h"
#include "base/table.h"
#include "line/hint.h"
#include "line/kinds.h"
#include "line/where/syntax.h"

/* All zeros is no expression. */
struct where {
	const char *text;
	struct where_tree tree;
	struct test_state *states; /* one for each test */
	struct table plans;	   /* by kind */
	struct where_plan *last_plans[2];
	struct buffer scratch;
	bool matched;
	struct hint hint; /* for an unknown key */
};

/* The keys must be those of the set's data kinds. */
struct where_error where_compile(struct where *where, const char *text, const struct kind_set *kinds);

/*
 * A key that the record lacks is sought in `beside`, which may be NULL. A stream's line covers many times and tasks, so
 * it is dropped only for what it does tell.
 */
bool where_holds(struct where *where, const struct record *record, const struct record *beside);

/* So that a producer works out no more than is tested: the kind's fields, as a mask, */
uint64_t where_fields(struct where *where, const struct kind *kind);
/* and whether an extra of that kind is. */
bool where_tests_extra(const struct where *where, const struct kind *kind, struct str key);

/* Warns if it never held, and of extras that never turned up or were of another type; then frees. */
void where_finish(struct where *where, struct diag *diag);

#endif
