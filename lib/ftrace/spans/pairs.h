/* --pair: a span from one event to the next of another with equal keys. */
#ifndef FTRACE_SPANS_PAIRS_H
#define FTRACE_SPANS_PAIRS_H

#include "ftrace/spans/step.h"

/* All zeros has none. */
struct pair_rules {
	ARRAY(struct pair_rule *) rules;
	struct arena arena;
};

/* A value of --pair, which must last. A mistake is a usage error. */
void pairs_add(struct pair_rules *rules, const char *text);
/* What the type's events do, or NULL. It may prepare the type. */
struct pair_role *pairs_bind(struct pair_rules *rules, struct event_type *type);
/* For an event whose role has such a list. */
void pairs_take(struct span_step *step);
/* Warns of each --pair whose events or keys never came, and frees. */
void pairs_finish(struct pair_rules *rules, struct diag *diag);

#endif
