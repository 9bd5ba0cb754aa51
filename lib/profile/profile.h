/* The table that every summary is made from: each distinct stack of each group of samples, with its weight. */
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include "profile/tally.h"
#include "stack/stack.h"

enum sort_key { BY_COMM, BY_PID, BY_TID, BY_CPU, BY_DSO, BY_LEVEL, BY_SYM, SORT_KEY_COUNT };

/* What tells samples apart. Keys that were not chosen are 0. */
struct sample_group {
	int64_t cpu, pid, tid;
	const struct sampled_event *event;
	const struct interned *comm;
};

/* Set the first four; the rest begins as zeros. */
struct profile {
	struct locations *locations;
	bool uses[SORT_KEY_COUNT]; /* with BY_SYM, frames that have no symbol keep their address */
	bool is_root_first;
	bool counts_samples; /* rather than adding their periods */

	struct intern group_set;
	ARRAY(const struct sample_group *) groups;
	uint32_t last_group;
	struct tally stacks; /* a key is the numbers of the group and the locations, a byte or two each */

	/* The stacks that have not been counted yet. */
	struct buffer keys;
	size_t key_ends[TALLY_BATCH], waiting;
	uint64_t weights[TALLY_BATCH];
};

/* A frame as the table keeps it. */
struct site {
	const struct location *location;
	uint64_t address;
};

struct profile_stack {
	uint32_t group;
	uint64_t weight;
	const char *next, *end; /* the frames that profile_take_site() has yet to give */
};

/* `extra` is NULL, or a frame to store before the stack's own. */
void profile_add(struct profile *profile, const struct stack *stack, const struct frame *extra);
/* Completes profile->stacks, for reading. */
void profile_flush(struct profile *profile);
/* For an entry of profile->stacks. */
struct profile_stack profile_stack_at(const struct profile *profile, uint32_t entry);
void profile_free(struct profile *profile);

static inline uint64_t take_varint(const char **from)
{
	uint64_t number = 0;

	for (unsigned shift = 0;; shift += 7) {
		uint8_t byte = (uint8_t) * (*from)++;

		number |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return number;
	}
}

static inline struct site profile_take_site(const struct profile *profile, struct profile_stack *stack)
{
	const struct location *location = profile->locations->list.items[take_varint(&stack->next)];

	return (struct site){ location, profile->uses[BY_SYM] && !location->sym ? take_varint(&stack->next) : 0 };
}

#endif
