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
	for (i = 0; i < record_count(r, SAMPLE_BRANCH_FROM); i++)
		*ARRAY_ADD(&c->entries) = record_item(r, SAMPLE_BRANCH_FROM, i);
	return (struct value){ c->entries.count, c->entries.items };
}

void callchains_note(struct callchains *c, const struct record *r)
{
	unwinder_note(&c->unwinder, r);
}

struct value callchain_of(struct callchains *c, const struct sample *sample, const struct record *r)
{
	struct value chain = record_has(r, SAMPLE_CHAIN) ? r->values[SAMPLE_CHAIN] : (struct value){ 0 };

	if (sample->event->has_chains && record_span(r, SAMPLE_USER_STACK).len && !c->has_warned_of_unwinding) {
		diag_warn(c->diag, "this was recorded with --call-graph dwarf: its user frames need unwinding, which "
				   "ccname does not do yet; record with --call-graph fp or lbr to get them");
		c->has_warned_of_unwinding = true;
	}
	if (sample->event->has_lbr_stacks && record_count(r, SAMPLE_BRANCH_FROM) && !chain_is_deferred(&chain))
		return with_lbr_stack(c, r, &chain);
	return chain;
}

void callchains_finish(struct callchains *c)
{
	free(c->entries.items);
}
