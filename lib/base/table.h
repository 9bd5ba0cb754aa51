/* A hash table from any 64-bit key to a pointer that is not NULL. All zeros is an empty table. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/bytes.h"

struct table_slot {
	uint64_t key;
	void *value; /* NULL in a free slot */
};

struct table {
	struct table_slot *slots;
	size_t size; /* 0 or a power of two */
	size_t count;
};

#define GOLDEN_RATIO 0x9e3779b97f4a7c15U /* of 2^64; multiplying by it mixes all bits into the top ones */

static inline uint64_t hash_u64(uint64_t v)
{
	v = (v ^ v >> 32) * GOLDEN_RATIO;
	return v ^ v >> 32;
}

/* The slot that holds the key, or the free one where it belongs. The table must have slots. */
static inline struct table_slot *table_find(const struct table *table, uint64_t key)
{
	size_t mask = table->size - 1, i = (size_t)hash_u64(key) & mask;

	while (table->slots[i].value && table->slots[i].key != key)
		i = (i + 1) & mask;
	return &table->slots[i];
}

static inline void *table_get(const struct table *table, uint64_t key)
{
	return table->size ? table_find(table, key)->value : NULL;
}

/* Makes room for that many in all, which spares a large table its growing. */
void table_reserve(struct table *table, size_t count);
/* Returns the value that it replaces, or NULL. */
void *table_put(struct table *table, uint64_t key, void *value);
void table_remove(struct table *table, uint64_t key);
/* Frees the slots, not the values. */
void table_free(struct table *table);

#endif
