/*
 * Hardware traces have millions of samples of one address each, and few distinct ones. For a layout that only adds
 * samples up, those that repeat a recent one are counted here, and handed on as one.
 */
#ifndef STACK_INPUT_REPEATS_H
#define STACK_INPUT_REPEATS_H

#include "stack/stack.h"

#define REPEAT_BITS 14

struct repeat {
	uint64_t ip, scope; /* the second stands for all that the address's name depends on; 0 in a free entry */
	struct sampled_event *event;
	const struct interned *comm, *values; /* the second is NULL if the sample has none */
	int64_t pid, tid;
	uint64_t count, weight;
	struct frame frame;
};

/* An address may also be in the slot beside its own. */
static inline struct repeat *repeat_slot(struct repeat *all, const struct sample *sample, const struct interned *values)
{
	uint64_t key = sample->ip + (((uint64_t)sample->tid + (values ? values->number << 12 : 0)) << 40);
	size_t slot = (size_t)(key * GOLDEN_RATIO >> (64 - REPEAT_BITS));

	return &all[slot ^ (all[slot].ip != sample->ip && all[slot].scope)];
}

/* False if the sample is not like the entry's. */
static inline bool repeat_add(struct repeat *entry, const struct sample *sample, const struct interned *values,
			      uint64_t scope)
{
	if (entry->ip != sample->ip || entry->scope != scope || entry->event != sample->event ||
	    entry->comm != sample->comm || entry->values != values || entry->tid != sample->tid ||
	    entry->pid != sample->pid || (entry->weight | sample->weight) >> 62)
		return false;
	entry->count++;
	entry->weight += sample->weight;
	return true;
}

/* Hands on what the entry has counted, and frees it. */
static inline void repeat_flush(struct repeat *entry, const struct stack_sink *sink)
{
	if (entry->count) {
		const struct sample sample = { .weight = entry->weight,
					       .repeats = entry->count - 1,
					       .ip = entry->ip,
					       .has_ip = true,
					       .cpu = NO_ID,
					       .pid = entry->pid,
					       .tid = entry->tid,
					       .event = entry->event,
					       .comm = entry->comm,
					       .values = entry->values ? entry->values->text : str_of(""),
					       .mode = entry->frame.location->mode };

		sink->take(sink->context, &(struct stack){ &sample, &entry->frame, 1, &entry->frame });
	}
	entry->scope = entry->count = entry->weight = 0;
}

#endif
