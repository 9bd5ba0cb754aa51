#include "stack/callchain.h"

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

/* How many entries come before the user's part, which is empty or only a marker; SIZE_MAX if there is more of it. */
static size_t kernel_part(const struct value *chain)
{
	for (size_t i = 0; i < chain->number; i++)
		if (value_item(chain, i) == MARKER_USER || value_item(chain, i) == MARKER_USER_DEFERRED)
			return i + 1 == chain->number ? i : SIZE_MAX;
	return (size_t)chain->number;
}

static struct value with_unwound_stack(struct callchains *c, const struct sample *sample, const struct record *r,
				       const struct value *chain)
{
	size_t count = kernel_part(chain);

	/* simpleperf unwinds while it records, and a guest's stack is not the one that was dumped. */
	if (count == SIZE_MAX || sample->mode > MODE_USER)
		return *chain;
	c->entries.count = 0;
	for (size_t i = 0; i < count; i++)
		*ARRAY_ADD(&c->entries) = value_item(chain, i);
	if (!count && sample->mode == MODE_KERNEL && sample->has_ip) {
		*ARRAY_ADD(&c->entries) = MARKER_KERNEL;
		*ARRAY_ADD(&c->entries) = sample->ip;
	}
	c->unwinder.rules.objects = &c->resolver->objects;
	unwinder_add_frames(&c->unwinder, sample->event, r,
			    sample->pid < 0 ? (struct view){ 0 }
					    : maps_view(&c->resolver->maps, sample->pid, sample->time),
			    &c->entries);
	return (struct value){ c->entries.count, c->entries.items };
}

void callchains_note(struct callchains *c, const struct record *r)
{
	unwinder_note(&c->unwinder, r);
}

struct value callchain_completed(struct callchains *c, const struct sample *sample, const struct record *r)
{
	struct value chain = record_has(r, SAMPLE_CHAIN) ? r->values[SAMPLE_CHAIN] : (struct value){ 0 };

	if (sample->event->has_lbr_stacks && record_count(r, SAMPLE_BRANCH_FROM) && !chain_is_deferred(&chain))
		return with_lbr_stack(c, r, &chain);
	return sample_has_dump(sample->event, r) ? with_unwound_stack(c, sample, r, &chain) : chain;
}

void callchains_finish(struct callchains *c)
{
	unwinder_finish(&c->unwinder, c->diag);
	free(c->entries.items);
}
