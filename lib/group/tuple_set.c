#include "group/tuple_set.h"

#define FIRST_SLOT_BITS 10

static inline size_t first_slot(const struct tuple_set *set, struct str tuple)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < tuple.len; i += 8)
		hash = (hash ^ hash >> 29 ^ load64(tuple.data + i, HOST_IS_BIG)) * GOLDEN_RATIO;
	return (size_t)((hash ^ hash >> 32) * GOLDEN_RATIO >> (64 - set->slot_bits));
}

static inline bool are_equal(struct str a, struct str b)
{
	uint64_t difference = 0;

	for (size_t i = 0; a.len == b.len && i < a.len; i += 8)
		difference |= load64(a.data + i, HOST_IS_BIG) ^ load64(b.data + i, HOST_IS_BIG);
	return a.len == b.len && !difference;
}

static inline size_t next_slot(const struct tuple_set *set, size_t slot)
{
	return (slot + 1) & (((size_t)1 << set->slot_bits) - 1);
}

NEVER_INLINE void grow(struct tuple_set *set)
{
	free(set->slots);
	set->slot_bits = set->slot_bits ? set->slot_bits + 1 : FIRST_SLOT_BITS;
	set->slots = mem_zeroed((size_t)1 << set->slot_bits, sizeof *set->slots);
	for (uint32_t number = 0; number < set->ends.count; number++) {
		size_t slot = first_slot(set, tuple_set_at(set, number));

		while (set->slots[slot])
			slot = next_slot(set, slot);
		set->slots[slot] = number + 1;
	}
}

uint32_t tuple_set_add(struct tuple_set *set, struct str tuple)
{
	size_t slot;

	if (UNLIKELY(2 * set->ends.count >> set->slot_bits || !set->slots))
		grow(set);
	for (slot = first_slot(set, tuple); set->slots[slot]; slot = next_slot(set, slot))
		if (are_equal(tuple_set_at(set, set->slots[slot] - 1), tuple))
			return set->slots[slot] - 1;
	if (set->ends.count == TUPLES_MAX || (uint64_t)set->bytes.len + tuple.len > (uint64_t)TUPLE_BYTES_MAX_MIB * MIB)
		return NO_TUPLE;
	buffer_add(&set->bytes, tuple.data, tuple.len);
	*ARRAY_ADD(&set->ends) = (uint32_t)set->bytes.len;
	set->slots[slot] = (uint32_t)set->ends.count;
	return set->slots[slot] - 1;
}

void tuple_set_close(struct tuple_set *set)
{
	free(set->slots);
	set->slots = NULL;
}

void tuple_set_free(struct tuple_set *set)
{
	free(set->slots);
	free(set->bytes.data);
	free(set->ends.items);
}
