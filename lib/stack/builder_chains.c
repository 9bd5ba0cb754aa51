/* The builder's part for samples that hold addresses, with their counters and their deferred halves. */
#include "stack/builder_parts.h"

/* Adds the part of the sample's chain that has its outermost frames. */
static inline void end_chain(struct stack_builder *builder, struct sample *sample, uint64_t time, enum context context,
			     const struct value *chain)
{
	if (UNLIKELY(!resolver_add_chain(&builder->resolver, sample, time, context, chain)))
		callchain_cut(&builder->callchains, sample, time);
	builder->callchains.ends.by_cause[END_WHOLE].count += !sample->is_cut;
}

/* `chain` ends in the marker and the cookie of a deferred part, which is added if it has come. */
static void hand_on_deferred(struct stack_builder *builder, struct sample *sample, struct value chain)
{
	const struct last_chain *last =
		deferred_last_chain(&builder->deferred, sample->tid, value_item(&chain, (size_t)chain.number - 1));

	chain.number -= 2;
	resolver_add_chain(&builder->resolver, sample, sample->time, CONTEXT_NONE, &chain);
	if (last) {
		chain = callchain_deferred(&builder->callchains, sample, &(struct value){ last->count, last->chain });
		end_chain(builder, sample, last->time, CONTEXT_USER_DEFERRED, &chain);
	} else {
		builder->unmerged_count++;
		sample->is_cut = true;
	}
	put_resolved(builder, sample);
}

/* Frees the waiting sample. */
static void release(struct stack_builder *builder, struct waiting *waiting)
{
	hand_on_deferred(builder, &waiting->sample, (struct value){ waiting->count, waiting->chain });
	free(waiting);
}

static void release_oldest(struct stack_builder *builder)
{
	release(builder, deferred_take(&builder->deferred, builder->deferred.oldest->sample.tid));
}

static void take_deferred_chain(struct stack_builder *builder, struct sample *sample, const struct value *chain)
{
	if (deferred_last_chain(&builder->deferred, sample->tid, value_item(chain, (size_t)chain->number - 1))) {
		hand_on_deferred(builder, sample, *chain);
		return;
	}
	deferred_hold(&builder->deferred, sample, chain);
	while (builder->deferred.bytes > DEFERRED_LIMIT_MIB * MIB)
		release_oldest(builder);
}

static inline void take_chain(struct stack_builder *builder, struct sample *sample, const struct value *chain)
{
	if (chain_is_deferred(chain)) {
		take_deferred_chain(builder, sample, chain);
	} else {
		end_chain(builder, sample, sample->time, CONTEXT_NONE, chain);
		put_resolved(builder, sample);
	}
}

/* A group that is read in one sample counts as a sample for each counter that has grown. */
static void take_group(struct stack_builder *builder, struct sample *leader, const struct record *r, size_t counters)
{
	bool is_kept = filter_keeps(builder->filter, r), has_chain = false;
	struct sample sample = *leader;
	struct value chain = { 0 };

	for (size_t i = 0; i < counters; i++) {
		sample.event = events_at(builder->samples.events, record_item(r, SAMPLE_READ_ATTRS, i));
		if (!sample.event)
			sample.event = i ? events_find(builder->samples.events, str_of(""), NO_ATTR) : leader->event;
		sample.period = record_item(r, SAMPLE_READ_GROWTH, i);
		if (!sample.period || !admit(builder, &sample, r, is_kept))
			continue;
		if (!has_chain)
			chain = callchain_of(&builder->callchains, leader, r);
		sample.is_cut = leader->is_cut;
		sample.link = leader->link;
		has_chain = true;
		sample.has_chain = chain.number || leader->event->has_chains;
		take_chain(builder, &sample, &chain);
	}
}

/* The sample's own address with its marker, if the chain begins so. */
static struct value chain_of_self(const struct sample *sample, const struct record *r)
{
	bool begins_so = record_count(r, SAMPLE_CHAIN) >= 2 && is_marker(record_item(r, SAMPLE_CHAIN, 0)) &&
			 record_item(r, SAMPLE_CHAIN, 1) == sample->ip;

	return begins_so ? (struct value){ 2, r->values[SAMPLE_CHAIN].data } : (struct value){ 0 };
}

void build_from_sample(struct stack_builder *builder, const struct record *r)
{
	size_t counters = size_min(record_count(r, SAMPLE_READ_ATTRS), record_count(r, SAMPLE_READ_GROWTH));
	struct sample sample = sample_read(&builder->samples, r);
	struct value chain;

	if (UNLIKELY(counters) && builder->options->request.weight != WEIGHT_OFF_CPU) {
		take_group(builder, &sample, r, counters);
	} else if (admit(builder, &sample, r, filter_keeps(builder->filter, r))) {
		chain = UNLIKELY(builder->options->needs_only_self) && sample.has_ip
				? chain_of_self(&sample, r)
				: callchain_of(&builder->callchains, &sample, r);
		sample.has_chain = chain.number || sample.event->has_chains;
		take_chain(builder, &sample, &chain);
	}
}

void build_from_chain(struct stack_builder *builder, const struct record *r, const struct value *chain, int64_t pid)
{
	struct sample sample = sample_read(&builder->samples, r);

	sample.pid = pid;
	sample.has_chain = true;
	if (admit(builder, &sample, r, filter_keeps(builder->filter, r)))
		take_chain(builder, &sample, chain);
}

void build_from_deferred_chain(struct stack_builder *builder, const struct record *r)
{
	deferred_keep_chain(&builder->deferred, r);
	for (struct waiting *waiting; (waiting = deferred_take(&builder->deferred, r->tid));)
		release(builder, waiting);
}

void build_without_deferred_chains(struct stack_builder *builder)
{
	while (builder->deferred.oldest)
		release_oldest(builder);
}
