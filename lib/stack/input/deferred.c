#include "stack/input/deferred.h"

/* The same on every machine, so that all release the same samples at the limit. */
static size_t charge_for(const struct waiting *waiting)
{
	return 128 + waiting->count * sizeof(uint64_t) + waiting->sample.values.len;
}

void deferred_hold(struct deferred *deferred, const struct sample *sample, const struct value *chain)
{
	size_t size = value_size(TYPE_ADDRESS_LIST, chain);
	struct waiting *previous = table_get(&deferred->newest_by_tid, (uint64_t)sample->tid);
	struct waiting *waiting = mem_resize(NULL, 1, sizeof *waiting + size + sample->values.len);

	*waiting = (struct waiting){
		.older = deferred->newest, .next_of_thread = waiting, .sample = *sample, .count = (size_t)chain->number
	};
	memcpy(waiting->chain, chain->data, size);
	waiting->sample.values.data = (char *)(waiting->chain + waiting->count);
	put_bytes((char *)(waiting->chain + waiting->count), sample->values.data, sample->values.len);
	if (previous) {
		waiting->next_of_thread = previous->next_of_thread;
		previous->next_of_thread = waiting;
	}
	table_put(&deferred->newest_by_tid, (uint64_t)sample->tid, waiting);
	*(deferred->newest ? &deferred->newest->newer : &deferred->oldest) = waiting;
	deferred->newest = waiting;
	deferred->bytes += charge_for(waiting);
}

struct waiting *deferred_take(struct deferred *deferred, int64_t tid)
{
	struct waiting *newest = table_get(&deferred->newest_by_tid, (uint64_t)tid), *waiting;

	if (!newest)
		return NULL;
	waiting = newest->next_of_thread;
	newest->next_of_thread = waiting->next_of_thread;
	if (waiting == newest)
		table_remove(&deferred->newest_by_tid, (uint64_t)tid);
	*(waiting->older ? &waiting->older->newer : &deferred->oldest) = waiting->newer;
	*(waiting->newer ? &waiting->newer->older : &deferred->newest) = waiting->older;
	deferred->bytes -= charge_for(waiting);
	return waiting;
}

void deferred_keep_chain(struct deferred *deferred, const struct record *r)
{
	size_t count = record_count(r, DEFERRED_CHAIN);
	struct last_chain *last = table_get(&deferred->last_chain_by_tid, (uint64_t)r->tid);

	last = mem_resize(last, 1, sizeof *last + count * sizeof *last->chain);
	*last = (struct last_chain){ record_number(r, DEFERRED_COOKIE, 0), r->time, count };
	put_bytes((char *)last->chain, r->values[DEFERRED_CHAIN].data, count * sizeof *last->chain);
	table_put(&deferred->last_chain_by_tid, (uint64_t)r->tid, last);
}

const struct last_chain *deferred_last_chain(const struct deferred *deferred, int64_t tid, uint64_t cookie)
{
	const struct last_chain *last = table_get(&deferred->last_chain_by_tid, (uint64_t)tid);

	return last && last->cookie == cookie ? last : NULL;
}

void deferred_forget_thread(struct deferred *deferred, int64_t tid)
{
	free(table_get(&deferred->last_chain_by_tid, (uint64_t)tid));
	table_remove(&deferred->last_chain_by_tid, (uint64_t)tid);
}

void deferred_free(struct deferred *deferred)
{
	for (size_t i = 0; i < deferred->last_chain_by_tid.size; i++)
		free(deferred->last_chain_by_tid.slots[i].value);
	table_free(&deferred->last_chain_by_tid);
	table_free(&deferred->newest_by_tid);
}
