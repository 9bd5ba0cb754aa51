#include "stack/callchain.h"

#include "perf/wire.h"

#define AARCH64_LINK_BIT 30 /* in the mask of registers */

/* The chain up to its first user address, and then the calls that the branch stack holds. */
static struct value with_lbr_stack(struct callchains *c, const struct record *r, const struct value *chain)
{
	size_t i = 0;

	c->entries.count = 0;
	for (; i < chain->number && value_item(chain, i) != MARKER_USER; i++)
		*ARRAY_ADD(&c->entries) = value_item(chain, i);
	if (!chain->number && record_has(r, SAMPLE_IP))
		*ARRAY_ADD(&c->entries) = r->values[SAMPLE_IP].number;
	*ARRAY_ADD(&c->entries) = MARKER_USER;
	if (i + 1 < chain->number)
		*ARRAY_ADD(&c->entries) = value_item(chain, i + 1);
	else if (record_count(r, SAMPLE_BRANCH_TO) && (chain->number || record_number(r, SAMPLE_MODE, 0) != MODE_USER))
		*ARRAY_ADD(&c->entries) = record_item(r, SAMPLE_BRANCH_TO, 0);
	/* These are the calls themselves. A marker keeps each from being taken for a return address. */
	for (i = 0; i < record_count(r, SAMPLE_BRANCH_FROM); i++) {
		*ARRAY_ADD(&c->entries) = MARKER_USER;
		*ARRAY_ADD(&c->entries) = record_item(r, SAMPLE_BRANCH_FROM, i);
	}
	return (struct value){ c->entries.count, c->entries.items };
}

/* The index of the marker that begins the user's part; the chain's length if it has none. */
static size_t user_marker_of(const struct value *chain)
{
	size_t i = 0;

	while (i < chain->number && value_item(chain, i) != MARKER_USER && value_item(chain, i) != MARKER_USER_DEFERRED)
		i++;
	return i;
}

static struct view view_of(const struct callchains *c, const struct sample *sample)
{
	if (resolver_knows_user_scope(c->resolver, sample->pid, sample->time))
		return c->resolver->user_scope.view;
	return sample->pid < 0 ? (struct view){ 0 } : maps_view(&c->resolver->maps, sample->pid, sample->time);
}

static struct value with_unwound_stack(struct callchains *c, struct sample *sample, const struct record *r,
				       const struct value *chain, size_t kernel_count)
{
	c->entries.count = 0;
	for (size_t i = 0; i < kernel_count; i++)
		*ARRAY_ADD(&c->entries) = value_item(chain, i);
	if (!kernel_count && sample->mode == MODE_KERNEL && sample->has_ip) {
		*ARRAY_ADD(&c->entries) = MARKER_KERNEL;
		*ARRAY_ADD(&c->entries) = sample->ip;
	}
	sample->is_cut =
		unwinder_add_frames(&c->unwinder, sample->event, r, view_of(c, sample), &c->entries) != END_WHOLE;
	return (struct value){ c->entries.count, c->entries.items };
}

/* 0 unless the sample is of a 64-bit task on Arm64, for which perf records just that register. */
static uint64_t aarch64_link_of(const struct machine *machine, const struct sampled_event *event,
				const struct record *r)
{
	uint64_t mask = event->user_regs_mask ? event->user_regs_mask : BIT(AARCH64_LINK_BIT);
	size_t count = record_count(r, SAMPLE_USER_REGS);

	if (record_number(r, SAMPLE_USER_ABI, REGS_ABI_64) != REGS_ABI_64 || !count)
		return 0;
	if (mask == BIT(AARCH64_LINK_BIT) && count == 1 && (machine->is_aarch64 || !machine->is_named))
		return record_item(r, SAMPLE_USER_REGS, 0);
	if (!machine->is_aarch64 || !(mask & BIT(AARCH64_LINK_BIT)) || count != (size_t)__builtin_popcountll(mask))
		return 0;
	return record_item(r, SAMPLE_USER_REGS, (size_t)__builtin_popcountll(mask & (BIT(AARCH64_LINK_BIT) - 1)));
}

/* The user part begins with the pc, at `leaf`. PowerPC's kernel puts the link register next, whatever that holds. */
static struct value with_link_register(struct callchains *c, const struct sample *sample, const struct value *chain,
				       size_t leaf)
{
	const struct machine *machine = &c->unwinder.machine;
	const struct arch *arch = machine->is_powerpc ? &powerpc_arch : aarch64_arch;
	size_t count = (size_t)chain->number, rest = leaf + 1 + machine->is_powerpc;
	uint64_t pc, link, *to;
	struct view view;
	unsigned state;

	if (rest > count)
		return *chain;
	pc = value_item(chain, leaf);
	link = machine->is_powerpc ? value_item(chain, leaf + 1) : sample->link & machine->user_address_bits;
	view = view_of(c, sample);
	state = link_state_at(&c->link_states, &c->resolver->objects, arch, view, pc);
	if (UNLIKELY(state == CODE_IS_MISSING))
		state = link_state_by_addresses(arch, view, pc, link, rest < count ? value_item(chain, rest) : 0);
	if (state == (machine->is_powerpc ? LINK_IS_CALLER : 0))
		return *chain;
	rest += state & FIRST_RECORD_IS_UNSET && rest < count && !is_marker(value_item(chain, rest));
	to = (uint64_t *)memcpy(ARRAY_RESERVE(&c->entries, count + 1), chain->data, 8 * (leaf + 1)) + leaf + 1;
	if (state & LINK_IS_CALLER && !is_marker(link))
		*to++ = link;
	memcpy(to, (const char *)chain->data + 8 * rest, 8 * (count - rest));
	return (struct value){ (size_t)(to - c->entries.items) + count - rest, c->entries.items };
}

/* The kernel stops at that many addresses, and does not say so. */
static void note_if_full(struct callchains *c, struct sample *sample, const struct value *chain)
{
	struct sampled_event *event = sample->event;
	size_t addresses = 0;

	for (size_t i = 0; i < chain->number; i++)
		addresses += !is_marker(value_item(chain, i));
	if (addresses > event->max_stack)
		event->max_stack = SIZE_MAX;
	if (addresses != event->max_stack)
		return;
	sample->is_cut = true;
	stack_ends_count(&c->ends, END_CHAIN_FULL, NULL);
}

static struct value corrected(struct callchains *c, struct sample *sample, const struct value *chain, size_t leaf)
{
	if (UNLIKELY(chain->number >= sample->event->max_stack))
		note_if_full(c, sample, chain);
	if ((!sample->link && !c->unwinder.machine.is_powerpc) || sample->mode > MODE_USER)
		return *chain;
	return with_link_register(c, sample, chain, leaf);
}

void callchains_note(struct callchains *c, const struct record *r)
{
	machine_note(&c->unwinder.machine, r);
	c->resolver->keeps_final_zero = c->unwinder.machine.is_powerpc;
}

struct value callchain_completed(struct callchains *c, struct sample *sample, const struct record *r)
{
	struct value chain = record_has(r, SAMPLE_CHAIN) ? r->values[SAMPLE_CHAIN] : (struct value){ 0 };
	size_t marker = user_marker_of(&chain);

	if (sample->event->has_lbr_stacks && record_count(r, SAMPLE_BRANCH_FROM) && !chain_is_deferred(&chain))
		return with_lbr_stack(c, r, &chain);
	/* simpleperf unwinds while it records, and a guest's stack is not the one that was dumped. */
	if (sample_has_dump(sample->event, r) && marker + 1 >= chain.number && sample->mode <= MODE_USER)
		return with_unwound_stack(c, sample, r, &chain, marker);
	if (sample->event->user_stack_size || record_has(r, SAMPLE_USER_STACK))
		return chain;
	sample->link = aarch64_link_of(&c->unwinder.machine, sample->event, r);
	return chain_is_deferred(&chain) ? chain : corrected(c, sample, &chain, marker + 1);
}

struct value callchain_deferred(struct callchains *c, struct sample *sample, const struct value *chain)
{
	return corrected(c, sample, chain, 0);
}

/* A chain that has lost the frame pointers follows data, in which a pointer to a function looks like a caller. */
static bool is_false_caller(struct callchains *c, const struct frame *frame, int64_t pid, uint64_t time)
{
	static bool is_false[] = { false, true };
	uint64_t key = (uint64_t)frame->location->number << 32 ^ frame->file_off;
	bool *verdict = table_get(&c->caller_verdicts, key);

	if (UNLIKELY(!verdict)) {
		const struct map *map = view_find(maps_view(&c->resolver->maps, pid, time), frame->ip);
		struct site site;

		verdict = &is_false[site_in_map(&site, &c->resolver->objects, map, frame->ip) &&
				    !site_can_be_returned_to(&site)];
		table_put(&c->caller_verdicts, key, verdict);
	}
	return *verdict;
}

void callchain_cut(struct callchains *c, struct sample *sample, uint64_t time)
{
	const struct frame *frames = c->resolver->frames.items, *last = frames + c->resolver->frames.count - 1;

	while (last->file_off != NO_FILE_OFFSET) {
		const struct frame *first = last; /* of those at its address */

		while (first > frames && first[-1].location->inline_depth)
			first--;
		if (first == frames || first[-1].context != last->context ||
		    !is_false_caller(c, last, sample->pid, time))
			break;
		last = first - 1;
	}
	c->resolver->frames.count = (size_t)(last + 1 - frames);
	if (!sample->is_cut)
		stack_ends_count(&c->ends, END_STRAY_CALLER, last->location->dso);
	sample->is_cut = true;
}

void callchains_finish(struct callchains *c, struct diag *diag)
{
	unwinder_finish(&c->unwinder, diag);
	stack_ends_finish(&c->ends, "callchains", diag);
	table_free(&c->caller_verdicts);
	link_states_free(&c->link_states);
	free(c->entries.items);
}
