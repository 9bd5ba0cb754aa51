/*
 * A key that an option names. It is parsed once, bound to each kind that it meets, and read as a typed value, alike
 * for -F, filters, groups, sorting and weights.
 */
#ifndef LINE_KEY_H
#define LINE_KEY_H

#include "line/cell.h"
#include "line/kinds.h"
#include "line/where/number.h"

/* It makes a name that of the line's own key, where an event has a field of that name too. */
#define OWN_KEY_PREFIX "common_"

/* Stands for the column kind in a record that sums up others. */
#define LINE_KIND_KEY "line_kind"

/* Where a key's value comes from: an index into the kind's table, or one of these. */
enum { SOURCE_COLUMN = FIELDS_MAX, SOURCE_EXTRA = SOURCE_COLUMN + COLUMN_COUNT };

enum bucket { BUCKET_NONE, BUCKET_MULTIPLE, BUCKET_POWER, BUCKET_REMAINDER };

struct key {
	const struct kind *kind; /* of the last record */
	unsigned source;	 /* in that kind */
	enum bucket bucket;
	struct number bucket_size;
	const struct field *bucketed; /* the last field that was put in buckets */
	uint64_t step;		      /* the bucket size in its unit; 0 if it has no such buckets */
	struct str spelling, name;    /* with and without the bucket */
	bool was_sought, was_found;   /* among extras */
	bool is_exact;		      /* its name is never short for an argument */
	bool is_argument;	      /* it was found with the prefix that its name leaves out */
};

/* The spelling must last. */
struct key key_of(struct str spelling);
/* The same, for a key that may end in /N, /log2 or %N. False if that is malformed. */
bool key_parse_bucket(struct key *key, struct str spelling);
/* Whether values of this type can be put in the key's buckets. */
bool key_bucket_fits(const struct key *key, enum type type);

unsigned key_source_in(const struct key *key, const struct kind *kind);
/* NULL for an extra. */
const struct field *key_field_in(const struct key *key, const struct kind *kind);
/* The name without OWN_KEY_PREFIX. */
struct str key_own_name(const struct key *key);
/* The name that an event's own field would have. */
struct str key_argument_name(const struct key *key);
bool key_names_extra(const struct key *key, struct str extra_key);
bool key_read_slowly(struct key *key, const struct record *r, struct cell *cell);
void key_apply_bucket(struct key *key, struct cell *cell);

static inline void key_read_field(const struct key *key, const struct record *r, struct cell *cell)
{
	cell->field = record_has(r, key->source) ? &r->kind->fields[key->source] : NULL;
	/* One by one, as they were just stored. */
	cell->value.number = r->values[key->source].number;
	cell->value.data = r->values[key->source].data;
}

/* Returns whether the record has a value; if not, the cell is absent. */
static inline bool key_read(struct key *key, const struct record *r, struct cell *cell)
{
	if (UNLIKELY(key->kind != r->kind) || key->source >= SOURCE_COLUMN || key->bucket)
		return key_read_slowly(key, r, cell);
	key_read_field(key, r, cell);
	return record_has(r, key->source);
}

/* Puts a value where key_read() finds it: in its column or field, or else as the next of `extras`, the record's own. */
void record_set_cell(struct record *r, struct str name, const struct cell *cell, struct extra *extras);

#endif
