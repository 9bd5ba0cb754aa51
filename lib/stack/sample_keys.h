/*
 * The keys of a sample that the user has named, whichever kind of record holds them. A sample's values are one
 * string, spelt as in a record line, so that it can be compared, kept and read back whatever their types.
 */
#ifndef STACK_SAMPLE_KEYS_H
#define STACK_SAMPLE_KEYS_H

#include "base/buffer.h"
#include "base/diag.h"
#include "stack/events.h"
#include "stack/tracepoint.h"

#define SAMPLE_KEYS_MAX 32

struct sample_key {
	struct str name;
	const struct kind *kind; /* of the last record */
	int field;		 /* in that kind, or -1 */
	bool is_list, was_found;
};

/* All zeros is none. */
struct sample_keys {
	struct sample_key list[SAMPLE_KEYS_MAX];
	size_t count;
};

/* A record, and what it takes to look into its raw data. */
struct key_source {
	const struct record *record;
	const struct sampled_event *event;
	const struct tracepoints *tracepoints;
};

/* Whether samples of some kind can have it. */
bool is_sample_key(struct str name);
bool is_numeric_sample_key(struct str name);
/* False if the sample lacks the key, or it is not a whole number of 0 or more. */
bool sample_key_number(struct sample_key *key, const struct key_source *source, uint64_t *number);
/* Appends the value to `text`; false if the sample lacks the key. */
bool sample_key_text(struct sample_key *key, const struct key_source *source, struct buffer *text);
/* Warns if samples were asked for it, and none had it. */
void sample_key_finish(const struct sample_key *key, struct diag *diag);

/* Returns the key's index. Too many are a usage error. */
size_t sample_keys_add(struct sample_keys *keys, struct str name);
/* The values of all the keys, in `text`, which is emptied first. */
struct str sample_keys_read(struct sample_keys *keys, const struct key_source *source, struct buffer *text);
/* One of those values. Its data is NULL if the sample lacked the key. */
struct str sample_value(struct str values, size_t index);
/* The first so many of those values. */
struct str sample_values_first(struct str values, size_t count);
/* Gives the record the values that are no fields of its kind. `extras` has room for SAMPLE_KEYS_MAX. */
void sample_keys_attach(const struct sample_keys *keys, struct str values, struct record *record, struct extra *extras);

#endif
