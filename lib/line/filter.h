/* --where, and the shorthands, each of which stands for an expression. Each warns at the end if it never matched. */
#ifndef LINE_FILTER_H
#define LINE_FILTER_H

#include "line/where.h"

struct clause {
	const char *option, *given; /* without its dashes; and its value, which is NULL if it was not given */
	const struct kind *kind;    /* the only one that it applies to; or NULL */
	struct where where;
	bool matched;
};

struct filter {
	struct key_set *keys;
	struct key_scope *scope, *shorthand_scope; /* the kinds of data lines */
	ARRAY(struct clause) shorthands;
	struct clause expression; /* --where */
	struct name_filter comms;
	bool tests_sideband;	/* as such lines are what is grouped */
	bool defers_expression; /* a line does not tell all its keys, so the tool calls filter_expression_holds() */

	struct time_bound {
		struct where_node *test; /* NULL unless the bound counts from the first data line */
		uint64_t offset, time;	 /* the second is the bound itself, once that is known */
	} bounds[2];
	struct where_node *time_test; /* of both */
	bool awaits_start;	      /* of the data, for those */

	/* What came to the shorthands that have not matched, for their warnings. */
	uint64_t first_time, last_time;
	bool saw_pid, saw_tid;
};

void filter_init(struct filter *filter, struct key_set *keys, const struct kind_set *kinds, bool tests_sideband);

/* In these, `given` is the option's value; if it is NULL they do nothing. A bad one is a usage error. */
void filter_add_where(struct filter *filter, const char *given);
void filter_add_time(struct filter *filter, const char *given);
/* The option is called as its column is. */
void filter_add_ids(struct filter *filter, enum column column, const char *given);
void filter_add_comms(struct filter *filter, const char *given);
/* The field of TYPE_NAME must have one of the listed words; that of TYPE_FLAGS, all of them. */
void filter_add_words(struct filter *filter, const char *option, const char *given, const struct kind *kind,
		      unsigned field);
/* Any other shorthand. It frees the expression. */
void filter_add(struct filter *filter, const char *option, const char *given, const struct kind *kind,
		struct buffer expression);
/* Appends to an expression, after `joiner` unless it is empty so far. */
void expression_add(struct buffer *expression, const char *joiner, const char *format, ...) PRINTF_LIKE(3, 4);
/* Takes the next of the option's words from `list`, and returns its index. An unknown one is a usage error. */
size_t option_take_word(const char *option, struct str *list, const struct word *words, size_t count);

bool filter_shorthands_hold(struct filter *filter, const struct record *r);
/* Whether every clause has matched, so that the lines which would be dropped need no longer be shown to it. */
bool filter_is_settled(const struct filter *filter);
/* Whether it drops every line that has these values. The record's kind has ROLE_STREAM, so what it lacks is unknown. */
bool filter_rules_out(struct filter *filter, const struct record *partial);
/* Fixes the bounds of a --time that counts from the first data line. */
void filter_set_start(struct filter *filter, uint64_t time);
/* For the next input, which has a start of its own. */
void filter_forget_start(struct filter *filter);
/* Warns of the clauses that have not matched since the last call. */
void filter_warn(struct filter *filter, struct diag *diag);
void filter_finish(struct filter *filter, struct diag *diag);

static inline bool filter_is_active(const struct filter *filter)
{
	return filter->shorthands.count || filter->expression.given;
}

static inline bool filter_expression_holds(struct filter *filter, const struct record *r,
					   const struct where_lists *lists)
{
	bool holds = where_holds(&filter->expression.where, r, lists);

	filter->expression.matched |= holds;
	return holds;
}

static inline bool filter_keeps(struct filter *filter, const struct record *r)
{
	bool keeps;

	if (r->kind->role == ROLE_SIDEBAND && !filter->tests_sideband)
		return true;
	keeps = !filter->shorthands.count || filter_shorthands_hold(filter, r);
	if (filter->expression.given && !filter->defers_expression)
		keeps &= filter_expression_holds(filter, r, NULL);
	return keeps;
}

#endif
