/* Each distinct stack of locations, with its weight. All zeros is an empty table. */
#ifndef PROFILE_STACK_TABLE_H
#define PROFILE_STACK_TABLE_H

#include "profile/tally.h"
#include "stack/stack.h"

/* The counters of an entry. The second is for the table's reader, to keep its position in the key. */
enum { STACK_WEIGHT, STACK_POSITION, STACK_COUNTERS };

struct stack_table {
	struct tally tally; /* a key is the numbers of the locations, root first, in a byte or two each */

	/* The stacks that have not been counted yet. */
	struct buffer keys;
	size_t key_ends[TALLY_BATCH], waiting;
	uint64_t weights[TALLY_BATCH];
};

void stack_table_add(struct stack_table *table, const struct location *root, const struct stack *stack,
		     uint64_t weight);
/* Ends the counting, and returns the tally's entries, to be freed. */
struct keyed *stack_table_list(struct stack_table *table);
void stack_table_free(struct stack_table *table);

/* Takes a location's number from a key. */
static inline size_t take_location(const char **from)
{
	size_t number = 0;

	for (unsigned shift = 0;; shift += 7) {
		uint8_t byte = (uint8_t) * (*from)++;

		number |= (size_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return number;
	}
}

#endif
