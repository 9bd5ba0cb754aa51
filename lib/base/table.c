#include "base/table.h"

#include "base/mem.h"

#define FIRST_SIZE 16

void table_reserve(struct table *table, size_t count)
{
	struct table old = *table;

	while (table->size / 2 < count)
		table->size = table->size ? 2 * table->size : FIRST_SIZE;
	if (table->size == old.size)
		return;
	table->slots = mem_for_slots(table->size, sizeof *table->slots);
	for (size_t i = 0; i < old.size; i++)
		if (old.slots[i].value)
			*table_find(table, old.slots[i].key) = old.slots[i];
	free(old.slots);
}

void *table_put(struct table *table, uint64_t key, void *value)
{
	struct table_slot *slot;
	void *replaced;

	if (table->count * 2 >= table->size)
		table_reserve(table, table->count + 1);
	slot = table_find(table, key);
	replaced = slot->value;
	table->count += !replaced;
	*slot = (struct table_slot){ key, value };
	return replaced;
}

void table_remove(struct table *table, uint64_t key)
{
	size_t mask = table->size - 1, hole;

	if (!table->size)
		return;
	hole = (size_t)(table_find(table, key) - table->slots);
	if (!table->slots[hole].value)
		return;
	/* Later entries of the cluster move back if the hole lies between them and their home. */
	for (size_t i = (hole + 1) & mask; table->slots[i].value; i = (i + 1) & mask) {
		size_t home = (size_t)hash_u64(table->slots[i].key) & mask;

		if (((i - home) & mask) >= ((i - hole) & mask)) {
			table->slots[hole] = table->slots[i];
			hole = i;
		}
	}
	table->slots[hole].value = NULL;
	table->count--;
}

void table_free(struct table *table)
{
	free(table->slots);
	*table = (struct table){ 0 };
}
