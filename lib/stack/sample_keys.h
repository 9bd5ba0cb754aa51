/*
 * The keys of a sample that options name and that FRAME lines have no field for, whichever kind of record holds them.
 * A sample keeps their values as a tuple.
 */
#ifndef STACK_SAMPLE_KEYS_H
#define STACK_SAMPLE_KEYS_H

#include "ftrace/tracepoints.h"
#include "line/key_set.h"

#define SAMPLE_KEYS_MAX 32
#define TEXT_KEY "text" /* a tracepoint's fields, as its format prints them */

struct sample_key {
	struct wanted_key *wanted;
	struct key stand_ins[2];      /* for a sample that lacks the key itself */
	const struct field *declared; /* in a kind of sample, for a value that is read back; or NULL */
	/* For one such as va_sym, which is a frame's key of the address in another. */
	struct key address;
	unsigned part; /* FRAME_SYM or the like; 0 for any other key */
};

/* What values are worked out from, beside the record. */
struct key_context {
	struct tracepoints tracepoints;
	struct resolver *resolver;
	const struct sample *sample;
};

/* All zeros is none. */
struct sample_keys {
	struct sample_key list[SAMPLE_KEYS_MAX];
	size_t count;
	bool names_addresses, has_numbers; /* the second also if a type is unknown */
	bool are_simple; /* the values are only grouped by, so they are kept as cell_simplify() leaves them */
	struct buffer parsed;
};

struct sample_key sample_key_of(struct wanted_key *wanted);
/* Also looks into the raw data. The cell lasts until tracepoints_release(). */
bool sample_key_read(struct sample_key *key, struct key_context *context, const struct record *r, struct cell *cell);
/* False if it is no whole number of 0 or more. */
bool cell_as_count(struct cell cell, uint64_t *number);

/* Takes those of the set's keys that have any of these uses. Too many are a usage error. */
void sample_keys_collect(struct sample_keys *keys, struct key_set *set, unsigned uses);
/* The index of the key, or their count. */
size_t sample_keys_find(const struct sample_keys *keys, struct str name);
/* The values of all the keys, in `tuple`, which is emptied first. */
struct str sample_keys_read(struct sample_keys *keys, struct key_context *context, const struct record *r,
			    struct buffer *tuple);
/* Makes those values the record's extras. `extras` has room for SAMPLE_KEYS_MAX. */
void sample_keys_attach(const struct sample_keys *keys, struct str values, struct record *record, struct extra *extras);

#endif
