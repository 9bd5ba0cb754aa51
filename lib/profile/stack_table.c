#include "profile/stack_table.h"

#define NUMBER_MAX_LEN 5

static char *put_location(char *to, const struct location *location)
{
	uint32_t number = location->number;

	for (; number >= 0x80; number >>= 7)
		*to++ = (char)(number | 0x80);
	*to++ = (char)number;
	return to;
}

static void count_waiting(struct stack_table *table)
{
	struct span keys[TALLY_BATCH] = { 0 };
	uint32_t entries[TALLY_BATCH];

	for (size_t i = 0, start = 0; i < table->waiting; start = table->key_ends[i++])
		keys[i] = (struct span){ table->keys.data + start, table->key_ends[i] - start };
	table->tally.width = STACK_COUNTERS;
	tally_find_batch(&table->tally, keys, table->waiting, entries);
	for (size_t i = 0; i < table->waiting; i++)
		tally_counters(&table->tally, entries[i])[STACK_WEIGHT] += table->weights[i];
	table->waiting = table->keys.len = 0;
}

void stack_table_add(struct stack_table *table, const struct location *root, const struct stack *stack, uint64_t weight)
{
	char *to = put_location(buffer_room(&table->keys, NUMBER_MAX_LEN * (stack->count + 1)), root);

	for (const struct frame *frames = stack->frames, *frame = frames + stack->count; frame > frames;)
		to = put_location(to, (--frame)->location);
	buffer_commit(&table->keys, to);
	table->key_ends[table->waiting] = table->keys.len;
	table->weights[table->waiting] = weight;
	if (++table->waiting == TALLY_BATCH)
		count_waiting(table);
}

struct keyed *stack_table_list(struct stack_table *table)
{
	count_waiting(table);
	return tally_list(&table->tally);
}

void stack_table_free(struct stack_table *table)
{
	tally_free(&table->tally);
	free(table->keys.data);
}
