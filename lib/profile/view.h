/* What the layouts that sum stacks have in common. */
#ifndef PROFILE_VIEW_H
#define PROFILE_VIEW_H

#include "line/writer.h"
#include "profile/sort_keys.h"
#include "stack/input/source.h"

enum root { ROOT_COMM, ROOT_PID, ROOT_TID, ROOT_NONE };

struct view_options {
	struct locations *locations;
	const struct sampled_events *events[RUN_COUNT]; /* the base's are NULL if there is none */
	enum run_id run;				/* that is being read */
	struct diag *diag;
	struct output *out;
	struct writer *writer;	 /* NULL unless records were asked for */
	const char *weight_name; /* NULL for the period */
	bool has_fractions;	 /* weights are multiplied by FRACTION_SCALE */
	bool shows_source_lines;
	double percent_limit;

	/* --fold and --tree */
	enum root root;
	bool is_leaf_first, annotates;

	/* --report, --callers and --callees */
	struct sort_keys keys;
	bool hides_children, shows_samples;
	struct frame_test *function;
	bool wants_callees;
};

/* A weight as text, which ends in a NUL. `to` has room for 2 * PUT_MAX. Returns the end. */
static inline char *put_weight(char *to, uint64_t weight, const struct view_options *options)
{
	to = put_unsigned(to, options->has_fractions ? weight / FRACTION_SCALE : weight);
	if (UNLIKELY(options->has_fractions) && weight % FRACTION_SCALE) {
		to = put_digits(PUT_LITERAL(to, "."), (uint32_t)(weight % FRACTION_SCALE), FRACTION_DIGITS);
		while (to[-1] == '0')
			to--;
	}
	*to = '\0';
	return to;
}

/* For records, whose weights are integers. */
static inline uint64_t whole_weight(uint64_t weight, const struct view_options *options)
{
	return options->has_fractions ? weight / FRACTION_SCALE + (weight % FRACTION_SCALE >= FRACTION_SCALE / 2)
				      : weight;
}

/* --fold: a line for each distinct stack of one event, as flame graph tools take them. */
struct stack_sink fold_start(const struct view_options *options);
/* --tree: the same stacks, merged from their roots. */
struct stack_sink tree_start(const struct view_options *options);
/* --report: for each event, what share of its weight lies in each function (self) and below it (children). */
struct stack_sink report_start(const struct view_options *options);
/* --callers and --callees: how the weight of one function's stacks divides among its neighbours. */
struct stack_sink calls_start(const struct view_options *options);

#endif
