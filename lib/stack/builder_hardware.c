/*
 * The builder's part for Arm SPE and branch stacks. They have millions of samples of one address each, and few distinct
 * ones. For a layout that only adds samples up, those that repeat a recent one are counted, and handed on as one.
 */
#include "records/spe_kinds.h"
#include "stack/builder_parts.h"

#define REPEAT_BITS 14

struct repeat {
	uint64_t ip, scope; /* the second stands for all that the address's name depends on; 0 in a free entry */
	struct sampled_event *event;
	const struct interned *comm, *values; /* either may be NULL */
	int64_t pid, tid;
	uint64_t count, weight;
	struct frame frame;
};

/* Hands on what the entry has counted, and frees it. */
static void flush_repeat(struct stack_builder *builder, struct repeat *entry)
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

		put_stack(builder, &(struct stack){ &sample, &entry->frame, 1, &entry->frame });
	}
	entry->scope = entry->count = entry->weight = 0;
}

void build_from_repeats(struct stack_builder *builder)
{
	for (size_t i = 0; builder->repeats && i < BIT(REPEAT_BITS); i++)
		flush_repeat(builder, &builder->repeats[i]);
	free(builder->repeats);
}

NEVER_INLINE void start_repeat(struct stack_builder *builder, struct repeat *entry, const struct sample *sample,
			       const struct interned *values, uint64_t scope)
{
	flush_repeat(builder, entry);
	if (resolver_add_own_address(&builder->resolver, sample))
		*entry = (struct repeat){ sample->ip,	 scope,
					  sample->event, sample->comm,
					  values,	 sample->pid,
					  sample->tid,	 .frame = builder->resolver.frames.items[0] };
	put_resolved(builder, sample);
}

/* `values` are the sample's, interned; or NULL. */
ALWAYS_INLINE void count_repeat(struct stack_builder *builder, const struct sample *sample,
				const struct interned *values)
{
	uint64_t scope = resolver_scope_key(&builder->resolver, sample) ^
			 (uint64_t)builder->resolver.objects.generation * GOLDEN_RATIO << 1;
	uint64_t key = sample->ip + (((uint64_t)sample->tid + (values ? values->number << 12 : 0)) << 40);
	size_t slot = (size_t)(key * GOLDEN_RATIO >> (64 - REPEAT_BITS));
	struct repeat *entry = &builder->repeats[slot];

	/* An address may also be in the slot beside its own. */
	if (entry->ip != sample->ip && entry->scope)
		entry = &builder->repeats[slot ^ 1];
	if (entry->ip != sample->ip || entry->scope != scope || entry->event != sample->event ||
	    entry->comm != sample->comm || entry->values != values || entry->tid != sample->tid ||
	    entry->pid != sample->pid || (entry->weight | sample->weight) >> 62) {
		start_repeat(builder, entry, sample, values, scope);
		return;
	}
	entry->count++;
	entry->weight += sample->weight;
}

ALWAYS_INLINE void hand_on(struct stack_builder *builder, const struct sample *sample)
{
	if (UNLIKELY(!builder->repeats) && builder->options->only_adds_up)
		builder->repeats = mem_zeroed(BIT(REPEAT_BITS), sizeof *builder->repeats);
	if (!builder->options->only_adds_up || !sample->has_ip)
		put_resolved(builder, sample);
	else if (sample->values.len)
		count_repeat(builder, sample, intern_add(&builder->options->locations.tuples, sample->values));
	else
		count_repeat(builder, sample, NULL);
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
			hand_on(builder, &sample);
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
		hand_on(builder, &sample);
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
