/* --sort, which tells the rows of a table apart, in the order of its columns. */
#ifndef PROFILE_SORT_KEYS_H
#define PROFILE_SORT_KEYS_H

#include "stack/sample.h"

/* The keys that have columns of their own. Any other key of a FRAME line is a value key, and those follow in order. */
enum sort_key { BY_COMM, BY_PID, BY_TID, BY_CPU, BY_DSO, BY_LEVEL, BY_SYM, BY_SRCLINE, BY_VALUE_KEY };

#define VALUE_KEYS_MAX 32
#define SORT_KEYS_MAX (BY_VALUE_KEY + VALUE_KEYS_MAX)

/* All zeros is none. */
struct sort_keys {
	unsigned order[SORT_KEYS_MAX];
	size_t count;
	bool uses[SORT_KEYS_MAX];
	struct wanted_key *values[VALUE_KEYS_MAX];
	size_t value_count;
	uint64_t frame_fields; /* that value keys read from each frame, rather than from the sample */
	const struct sample_keys *of_sample;
	/* As in folded stacks, `sym` has no level, and stands for all of an object that has no name. */
	bool has_only_names;
	/* Local functions that share a name. Folded stacks cannot tell them apart, and builds differ in their lines. */
	enum { NAMESAKES_APART, NAMESAKES_APART_BY_FILE, NAMESAKES_TOGETHER } namesakes;
};

/* An unknown key is a usage error. */
void sort_keys_add(struct sort_keys *keys, const char *list, struct key_set *set);
/* Whether the value keys are just the keys of the sample, in their order and without buckets. */
bool sort_keys_are_those_of_sample(const struct sort_keys *keys);
struct str sort_key_heading(const struct sort_keys *keys, unsigned key);
/* The name of a value key in a record. */
struct str sort_key_name(const struct sort_keys *keys, size_t value);

#endif
