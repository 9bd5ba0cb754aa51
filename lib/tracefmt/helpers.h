/* The functions that formats call for text: the kernel's __print_* and __get_*, and ours for its own layouts. */
#ifndef TRACEFMT_HELPERS_H
#define TRACEFMT_HELPERS_H

#include "tracefmt/printf.h"

#define MARKER_WRITER "tracing_mark_write" /* the function behind trace_marker */
#define HELPER_ARGUMENTS_MAX 7

struct helper {
	const char *name;
	/*
	 * A letter for each: n a number, b bytes, l a list of addresses, a an address or its name, s a string or its
	 * address, - not used.
	 */
	const char *arguments;
	char *(*put)(char *to, const struct print_env *env, const struct value *arguments);
};

/* NULL if there is none. */
const struct helper *helper_find(struct str name);

/* The same among ours alone, which tracer_helpers.c has. */
const struct helper *tracer_helper_find(struct str name);

struct named_value {
	uint64_t value;
	struct str name;
};

struct name_table {
	struct str separator;
	bool hides_unnamed; /* a value without a name gives no text */
	size_t count;
	struct named_value entries[];
};

char *put_symbolic(char *to, const struct print_env *env, const struct name_table *table, uint64_t number);
char *put_flag_names(char *to, const struct print_env *env, const struct name_table *table, uint64_t flags);

#endif
