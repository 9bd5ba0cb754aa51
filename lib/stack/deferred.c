#include "stack/deferred.h"

static size_t size_for(size_t count)
{
	return sizeof(struct waiting) + count * sizeof(uint64_t);
}

/* The same on every machine, so that all release the same samples at the limit. */
static size_t charge_for(const struct waiting *waiting)
{
	return 128 + waiting->count * sizeof(uint64_t) + waiting->sample.values.len;
}

void deferred_hold(struct deferred *deferred, const struct sample *sample, const struct value *chain)
{
	struct waiting *previous = table_get(&deferred->newest_by_tid, (uint64_t)sample->tid);
	struct waiting *waiting = mem_resize(NULL, 1, size_for((size_t)chain->number) + sample->values.len);

	*waiting = (struct waiting){ deferred->newest, NULL, waiting, *sample, (size_t)chain->number };
	memcpy(waiting->chain, chain->data, waiting->count * sizeof(uint64_t));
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
