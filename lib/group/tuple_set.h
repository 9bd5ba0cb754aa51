/* Numbers distinct tuples from 0 as they arrive, in a fraction of the memory of a struct intern. All zeros is empty. */
#ifndef GROUP_TUPLE_SET_H
#define GROUP_TUPLE_SET_H

#include "base/buffer.h"
#include "base/intern.h"

#define TUPLES_MAX 33554432
#define TUPLE_BYTES_MAX_MIB 2048
#define NO_TUPLE UINT32_MAX

struct tuple_set {
	struct buffer bytes;
	ARRAY(uint32_t) ends; /* of each tuple in those */
	uint32_t *slots;      /* a tuple's number plus one; 0 if the slot is free */
	unsigned slot_bits;
};

/* The tuple is whole words of 8 bytes. Returns NO_TUPLE if it is new and past either limit. */
uint32_t tuple_set_add(struct tuple_set *set, struct str tuple);
/* Frees what only adding needs. */
void tuple_set_close(struct tuple_set *set);
void tuple_set_free(struct tuple_set *set);

static inline struct str tuple_set_at(const struct tuple_set *set, uint32_t number)
{
	uint32_t start = number ? set->ends.items[number - 1] : 0;

	return (struct str){ set->bytes.data + start, set->ends.items[number] - start };
}

#endif
