/*
 * Weights by the values of the sort keys. Frames are credited as their stacks pass: half the stacks of a profile can be
 * distinct, so finding the equal ones first would cost more than it saved, and memory too.
 */
#ifndef PROFILE_ROWS_H
#define PROFILE_ROWS_H

#include "profile/sort_keys.h"
#include "profile/tally.h"
#include "stack/frame_record.h"

/*
 * The counters of a row. ROW_IS_REAL says that not all its frames are inlined. Those of the base exist only if the
 * table was made with room for them.
 */
enum {
	ROW_LAST_STACK,
	ROW_CHILDREN,
	ROW_SELF,
	ROW_SAMPLES,
	ROW_IS_REAL,
	ROW_BASE_CHILDREN,
	ROW_BASE_SELF,
	ROW_COUNTERS
};

/* What the keys take from a sample. Those that were not chosen are 0 or NULL. */
struct group_key {
	int64_t cpu, pid, tid;
	uint64_t event; /* a number of the layout's choice, by which the rows are sorted first */
	const struct interned *comm;
	const struct interned *values; /* the tuple of the value keys, among which may be those of a frame */
};

struct group {
	struct group_key key;
	const struct interned *last_comm; /* shown beside the tid */
};

struct rows {
	struct locations *locations;
	const struct sort_keys *keys;
	struct tally tally;
	struct tally group_set;
	ARRAY(struct group) groups;
	struct locations labels, names;	  /* a name is a label without its `defined_at` */
	ARRAY(struct name_use) name_uses; /* by name */
	bool has_namesakes;
	ARRAY(struct row_cache) caches;	  /* by location */
	struct frame_cache *frame_caches; /* by a hash; NULL if no key needs them */

	/* The stack that is being credited. */
	const struct stack *stack;
	uint64_t stack_number, weight;
	struct group_key group_key;
	uint32_t group, sample_group;	    /* the second is by the keys of the sample alone */
	struct frame_record sample;	    /* only if `needs_record` */
	size_t sample_keys[VALUE_KEYS_MAX]; /* the index of each value key among the sample's, or their count */
	bool is_of_frame[VALUE_KEYS_MAX], needs_record;
	bool needs_self;	/* in that record */
	bool has_sample_values; /* some value key is not a frame's */
	struct buffer tuple, store;
};

struct row {
	const struct group *group;
	const struct location *label;
	uint64_t address; /* of a frame that has no symbol */
	uint64_t *counters;
};

void rows_init(struct rows *rows, struct locations *locations, const struct sort_keys *keys, bool has_base);
/* Comes before the stack's frames are credited. The caller sees to it that the weights' total fits in 64 bits. */
void rows_begin_stack(struct rows *rows, const struct stack *stack, size_t event, uint64_t weight);
/* Adds the stack's weight to the children of the frame's row, once however often it occurs. Returns its counters. */
uint64_t *rows_credit(struct rows *rows, const struct frame *frame);
/* The same for all of the stack's frames. */
void rows_credit_frames(struct rows *rows);
/* The counters of the row that is like one of another table, but for its event and label. It is added if it is new. */
uint64_t *rows_find_like(struct rows *rows, const struct row *other, size_t event, const struct location *label);
struct row row_at(const struct rows *rows, uint32_t entry);
void rows_free(struct rows *rows);

/* Local functions can share a name. This is the table's one label with that name; NULL if it has none, or several. */
const struct location *rows_sole_label(struct rows *rows, const struct location *label);
/* Where the label's function is defined, if the table has another of its name; else NULL. */
const struct interned *rows_defined_at(struct rows *rows, const struct location *label);

#endif
