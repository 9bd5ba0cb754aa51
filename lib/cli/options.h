/* Command lines, parsed and explained from one table. A mistake is a usage error. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/arena.h"
#include "base/output.h"

#define OPTIONS_MAX 64
#define EXPRESSION_ARGUMENT "EXPR"

struct option_spec {
	const char *name; /* without the dashes */
	char letter;	  /* or 0 */
	/*
	 * NULL for a switch. "a|b|c" allows only those words, and "[a|b|c]" also none, which stands for the first.
	 * Repeats of one that ends in ",..." add up, and those of an expression must all hold.
	 */
	const char *argument;
	const char *help; /* NULL if that of another option covers it */
};

struct options {
	struct option_spec specs[OPTIONS_MAX];
	const char *values[OPTIONS_MAX]; /* NULL if not given; "" for a switch that was */
	size_t count;
	struct occurrence {
		size_t option;
		const char *value;
	} * occurrences; /* of options with a value, and of flags without a letter, in the order given */
	size_t occurrence_count;
	char **operands;
	size_t operand_count;
	struct arena arena;
};

/* Returns the index of the first one added. */
size_t options_add(struct options *options, const struct option_spec *specs, size_t count);
/* The values of an option called "input" are operands. */
void options_parse(struct options *options, int argc, char **argv);
/* Writes the option's line of --help, if it has one. */
void option_explain(const struct option_spec *spec, struct output *out);

/* Which of its "a|b|c" words the option has, from 0; `otherwise` if it was not given. */
int option_choice(const struct options *options, size_t index, int otherwise);
/* Decimal, or hex after 0x. */
uint64_t option_number(const struct options *options, size_t index, uint64_t otherwise);
/* Of the options whose indices are set in `mask`, at most one may be given. */
void options_exclusive(const struct options *options, uint64_t mask);

#endif
