/* The builder's part for samples that hold addresses, with their counters and their deferred halves. */
#include "records/spe_kinds.h"
#include "stack/builder_parts.h"
#include "stack/input/repeats.h"

/* Hands on the frames that the resolver has, with the sample's own address. */
static inline void hand_on(struct stack_builder *builder, const struct sample *sample)
{
	struct resolver *resolver = &builder->resolver;
	struct stack stack = { .sample = sample, .count = resolver->frames.count };

	if (sample->has_ip && (!stack.count || resolver->frames.items[0].ip != sample->ip))
		resolver_add_own_address(resolver, sample);
	stack.frames = resolver->frames.items;
	if (resolver->frames.count)
		stack.self = stack.frames + (resolver->frames.count > stack.count ? stack.count : 0);
	if (!stack.count)
		stack.count = resolver->frames.count;
	put_stack(builder, &stack);
	resolver->frames.count = 0;
}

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
	hand_on(builder, sample);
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
		hand_on(builder, sample);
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

NEVER_INLINE void start_repeat(struct stack_builder *builder, struct repeat *entry, const struct sample *sample,
			       const struct interned *values, uint64_t scope)
{
	repeat_flush(entry, &builder->options->sink);
	if (resolver_add_own_address(&builder->resolver, sample))
		*entry = (struct repeat){ .ip = sample->ip,
					  .scope = scope,
					  .event = sample->event,
					  .comm = sample->comm,
					  .values = values,
					  .tid = sample->tid,
					  .pid = sample->pid,
					  .frame = builder->resolver.frames.items[0] };
	hand_on(builder, sample);
}

/* For a sample that has no chain. */
static inline void hand_on_alone(struct stack_builder *builder, const struct sample *sample)
{
	const struct interned *values;
	struct repeat *entry;
	uint64_t scope;

	if (!builder->options->only_adds_up || !sample->has_ip) {
		hand_on(builder, sample);
		return;
	}
	if (UNLIKELY(!builder->repeats))
		builder->repeats = mem_zeroed(BIT(REPEAT_BITS), sizeof *builder->repeats);
	values = sample->values.len ? intern_add(&builder->options->locations.tuples, sample->values) : NULL;
	entry = repeat_slot(builder->repeats, sample, values);
	scope = resolver_scope_key(&builder->resolver, sample) ^
		(uint64_t)builder->resolver.objects.generation * GOLDEN_RATIO << 1;
	if (!repeat_add(entry, sample, values, scope))
		start_repeat(builder, entry, sample, values, scope);
}

static struct extra number_extra(const char *key, enum type type, uint64_t number)
{
	return (struct extra){ .key = str_of(key), .type = type, .value.number = number };
}

static uint64_t item_or_zero(const struct record *r, unsigned field, size_t i)
{
	return i < record_count(r, field) ? record_item(r, field, i) : 0;
}

/* The newest comes first, so the straight run to a branch begins at the target of the next entry. */
static void describe_branch(struct record *branch, struct extra keys[4], size_t i, bool has_runs)
{
	uint64_t cycles = item_or_zero(branch, SAMPLE_BRANCH_CYCLES, i);
	uint64_t before = has_runs ? item_or_zero(branch, SAMPLE_BRANCH_TO, i + 1) : 0;

	record_set(branch, SAMPLE_IP, record_item(branch, SAMPLE_BRANCH_FROM, i));
	record_set(branch, SAMPLE_PERIOD, 1);
	branch->extras = keys;
	branch->extra_count = 2;
	keys[0] = number_extra("target", TYPE_ADDRESS, record_item(branch, SAMPLE_BRANCH_TO, i));
	keys[1] = number_extra("mispred", TYPE_UNSIGNED, item_or_zero(branch, SAMPLE_BRANCH_FLAGS, i) & 1);
	if (cycles)
		keys[branch->extra_count++] = number_extra("cycles", TYPE_UNSIGNED, cycles);
	if (before)
		keys[branch->extra_count++] = number_extra("prev_target", TYPE_ADDRESS, before);
}

void build_from_branch_stack(struct stack_builder *builder, const struct record *r)
{
	const struct sample whole = sample_read(&builder->samples, r);
	size_t count = size_min(record_count(r, SAMPLE_BRANCH_FROM), record_count(r, SAMPLE_BRANCH_TO));
	bool is_kept = filter_keeps(builder->filter, r);
	struct sample sample = whole;
	struct record branch = *r;
	struct extra keys[4];

	sample.has_ip = true;
	sample.period = 1;
	for (size_t i = 0; i < count; i++) {
		sample.ip = record_item(r, SAMPLE_BRANCH_FROM, i);
		if (!sample.ip && !record_item(r, SAMPLE_BRANCH_TO, i))
			continue;
		sample.mode = mode_of_address(&whole, sample.ip);
		if (sample_request_has_keys(&builder->options->request))
			describe_branch(&branch, keys, i, !whole.event->skips_branches);
		builder->branch_count++;
		if (admit(builder, &sample, &branch, is_kept))
			hand_on_alone(builder, &sample);
	}
}

static bool has_event(const struct record *r, const char *name)
{
	for (struct str list = record_str(r, SPE_EVENTS); list.len;)
		if (str_is(str_split(&list, ','), name))
			return true;
	return false;
}

static void take_operation(struct stack_builder *builder, const struct record *r)
{
	struct sample sample = sample_read(&builder->samples, r);
	const struct thread_state *thread =
		r->pid < 0 && r->tid > 0 ? threads_find(&builder->threads, r->tid, r->time) : NULL;

	if (thread)
		sample.pid = thread->pid;
	if (admit(builder, &sample, r, filter_keeps(builder->filter, r)))
		hand_on_alone(builder, &sample);
}

void build_from_spe(struct stack_builder *builder, const struct record *r)
{
	struct extra mispred;
	struct record branch;

	builder->has_spe = true;
	if (!builder->options->wants_branches) {
		take_operation(builder, r);
	} else if (record_number(r, SPE_OP, OP_COUNT) == OP_BRANCH && !has_event(r, "NOT-TAKEN")) {
		mispred = number_extra("mispred", TYPE_UNSIGNED, has_event(r, "MISPRED"));
		branch = *r;
		branch.extras = &mispred;
		branch.extra_count = 1;
		record_set(&branch, SPE_PERIOD, 1);
		if (!record_number(r, SPE_PREV_TARGET, 0))
			branch.present &= ~BIT(SPE_PREV_TARGET);
		builder->branch_count++;
		take_operation(builder, &branch);
	}
}

void build_from_deferred_chain(struct stack_builder *builder, const struct record *r)
{
	deferred_keep_chain(&builder->deferred, r);
	for (struct waiting *waiting; (waiting = deferred_take(&builder->deferred, r->tid));)
		release(builder, waiting);
}

void build_from_held(struct stack_builder *builder)
{
	while (builder->deferred.oldest)
		release_oldest(builder);
	for (size_t i = 0; builder->repeats && i < BIT(REPEAT_BITS); i++)
		repeat_flush(&builder->repeats[i], &builder->options->sink);
}
