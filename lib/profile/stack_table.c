#include "profile/stack_table.h"

#include "base/sort/sort.h"
#include "base/table.h"
#include "profile/weight.h"

#define NUMBER_MAX_LEN 5

static inline char *put_number(char *to, uint32_t number, uint64_t *hash)
{
	/* The multiplication does not wait for the frame before. */
	*hash = (*hash << 23 | *hash >> 41) + (uint64_t)number * GOLDEN_RATIO;
	for (; UNLIKELY(number >= 0x80); number >>= 7)
		*to++ = (char)(number | 0x80);
	*to++ = (char)number;
	return to;
}

static void count_waiting(struct stack_table *table)
{
	struct str keys[TALLY_BATCH] = { 0 };
	uint32_t entries[TALLY_BATCH];

	for (size_t i = 0, start = 0; i < table->waiting; start = table->key_ends[i++])
		keys[i] = (struct str){ table->keys.data + start, table->key_ends[i] - start };
	table->tally.width = STACK_COUNTERS;
	tally_find_batch(&table->tally, keys, table->hashes, table->waiting, entries);
	for (size_t i = 0; i < table->waiting; i++)
		weight_add(&tally_counters(&table->tally, entries[i])[STACK_WEIGHT], table->weights[i], table->diag);
	table->waiting = table->keys.len = 0;
}

void stack_table_add(struct stack_table *table, uint32_t tag, const struct location *root, const struct stack *stack)
{
	const struct frame *frames = stack->frames, *end = stack->count ? frames + stack->count : frames;
	uint64_t hash = stack->count;
	char *to = put_number(buffer_room(&table->keys, NUMBER_MAX_LEN * (stack->count + 3) + TALLY_SLACK), tag, &hash);

	if (table->is_leaf_first)
		while (frames != end)
			to = put_number(to, frames++->location->number, &hash);
	if (UNLIKELY(stack->sample->is_cut) && table->is_leaf_first)
		to = put_number(to, table->cut->number, &hash);
	if (root)
		to = put_number(to, root->number, &hash);
	if (UNLIKELY(stack->sample->is_cut) && !table->is_leaf_first)
		to = put_number(to, table->cut->number, &hash);
	while (end != frames)
		to = put_number(to, (--end)->location->number, &hash);
	buffer_commit(&table->keys, to);
	table->hashes[table->waiting] = (uint32_t)hash_u64(hash);
	tally_prefetch(&table->tally, table->hashes[table->waiting]);
	table->key_ends[table->waiting] = table->keys.len;
	table->weights[table->waiting] = stack->sample->weight;
	if (++table->waiting == TALLY_BATCH)
		count_waiting(table);
}

struct keyed *stack_table_list(struct stack_table *table, const uint32_t tags[2], size_t *count)
{
	struct keyed *stacks;

	count_waiting(table);
	stacks = tally_list(&table->tally);
	*count = 0;
	for (size_t i = 0; i < table->tally.count; i++) {
		const char *key = tally_key(&table->tally, stacks[i].item).data, *from = key;
		size_t tag = take_number(&from);

		tally_counters(&table->tally, stacks[i].item)[STACK_POSITION] = (uint64_t)(from - key);
		if (tag == tags[0] || tag == tags[1])
			stacks[(*count)++] = stacks[i];
	}
	return stacks;
}

/* The ranks of as many of the stack's unread locations as fit in a number. */
static uint64_t pack_ranks(const struct tally *tally, uint32_t entry, const uint32_t *ranks, unsigned rank_bits)
{
	struct str key = tally_key(tally, entry);
	uint64_t *position = &tally_counters(tally, entry)[STACK_POSITION], packed = 0;
	const char *from = key.data + *position, *end = key.data + key.len;

	for (unsigned left = 64; left >= rank_bits && from < end;) {
		size_t location = take_number(&from);

		left -= rank_bits;
		packed |= (uint64_t)ranks[2 * location + (from < end)] << left;
	}
	*position = (uint64_t)(from - key.data);
	return packed;
}

/* Stacks that agree as far as they have been read. */
struct run {
	struct keyed *stacks;
	size_t count;
};

void stack_table_sort(const struct stack_table *table, struct keyed *stacks, size_t count, const uint32_t *ranks,
		      size_t rank_count)
{
	const struct tally *tally = &table->tally;
	unsigned rank_bits = 64 - (unsigned)__builtin_clzll(rank_count | 1);
	ARRAY(struct run) runs = { 0 };

	for (*ARRAY_ADD(&runs) = (struct run){ stacks, count }; runs.count;) {
		struct run run = runs.items[--runs.count];

		for (size_t i = 0; i < run.count; i++) {
			if (i + STACKS_AHEAD < run.count)
				__builtin_prefetch(tally_counters(tally, run.stacks[i + STACKS_AHEAD].item));
			run.stacks[i].key = pack_ranks(tally, run.stacks[i].item, ranks, rank_bits);
		}
		sort_keyed(run.stacks, run.count);
		for (size_t i = 0, next; i < run.count; i = next) {
			uint32_t entry = run.stacks[i].item;

			for (next = i + 1; next < run.count && run.stacks[next].key == run.stacks[i].key; next++)
				run.stacks[next].key = 0;
			if (next - i > 1 && tally_counters(tally, entry)[STACK_POSITION] < tally_key(tally, entry).len)
				*ARRAY_ADD(&runs) = (struct run){ run.stacks + i, next - i };
		}
	}
	free(runs.items);
}

void stack_table_free(struct stack_table *table)
{
	tally_free(&table->tally);
	free(table->keys.data);
}
