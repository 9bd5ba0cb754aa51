/* --sort, which tells the rows of a table apart, in the order of its columns; and --weight, which they add up. */
#ifndef PROFILE_SORT_KEYS_H
#define PROFILE_SORT_KEYS_H

#include "stack/sample.h"

/* The sample's own keys follow from BY_SAMPLE_KEY, in the order of their list. */
enum sort_key { BY_COMM, BY_PID, BY_TID, BY_CPU, BY_DSO, BY_LEVEL, BY_SYM, BY_SRCLINE, BY_SAMPLE_KEY };

#define SORT_KEYS_MAX (BY_SAMPLE_KEY + SAMPLE_KEYS_MAX)

/* Set `of_sample`; the rest begins as zeros. */
struct sort_keys {
	struct sample_keys *of_sample;
	unsigned order[SORT_KEYS_MAX];
	size_t count;
	size_t sample_key_count; /* they come first in their list, before those of --where */
	bool uses[SORT_KEYS_MAX];
	/* As in folded stacks, `sym` has no level, and stands for all of an object that has no name. */
	bool has_only_names;
	/* Local functions that share a name. Folded stacks cannot tell them apart, and lines and addresses change
	 * between builds. */
	enum { NAMESAKES_APART, NAMESAKES_APART_BY_FILE, NAMESAKES_TOGETHER } namesakes;
};

/* In these two, an unknown key is a usage error. */
void weight_choose(struct sample_request *request, const char *name);
void sort_keys_add(struct sort_keys *keys, const char *list);
struct str sort_key_heading(const struct sort_keys *keys, unsigned key);

#endif
