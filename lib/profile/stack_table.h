/* Each distinct stack of locations, with its weight. */
#ifndef PROFILE_STACK_TABLE_H
#define PROFILE_STACK_TABLE_H

#include "profile/tally.h"
#include "stack/stack.h"

#define STACKS_AHEAD 8 /* how far a walk over a list of stacks prefetches */

/* The counters of an entry. The second is where the unread part of its key begins. */
enum { STACK_WEIGHT, STACK_POSITION, STACK_COUNTERS };

struct stack_table {
	/* The caller's to set. */
	struct diag *diag;
	bool is_leaf_first;
	const struct location *cut; /* goes outside the outermost frame of a stack that is cut short */

	struct tally tally; /* a key is the stack's tag, then its locations' numbers, in a byte or two each */

	/* The stacks that have not been counted yet. */
	struct buffer keys;
	size_t key_ends[TALLY_BATCH], waiting;
	uint64_t weights[TALLY_BATCH];
	uint32_t hashes[TALLY_BATCH];
};

/* Stacks with different tags stay apart. `root` is NULL, or one more location outside the outermost. */
void stack_table_add(struct stack_table *table, uint32_t tag, const struct location *root, const struct stack *stack);
/* Ends the counting, and returns the entries that have one of the two tags, to be freed. */
struct keyed *stack_table_list(struct stack_table *table, const uint32_t tags[2], size_t *count);
/*
 * Sorts such a list by the ranks of the stacks' locations: `ranks` has two for each, the second for when it is not the
 * last. Leaves a key of 0 on each stack that ranks the same as the one before it.
 */
void stack_table_sort(const struct stack_table *table, struct keyed *stacks, size_t count, const uint32_t *ranks,
		      size_t rank_count);
void stack_table_free(struct stack_table *table);

/* Takes the tag, or a location's number, from a key. */
static inline size_t take_number(const char **from)
{
	size_t byte = (uint8_t) * (*from)++, number = byte;

	for (unsigned shift = 7; UNLIKELY(byte >= 0x80); shift += 7) {
		byte = (uint8_t) * (*from)++;
		number += (byte - 1) << shift; /* less the top bit of the byte before */
	}
	return number;
}

#endif
