/*
 * The kernel follows frame records, so on Arm64 and PowerPC it misses the caller of a function that has not linked
 * one. That caller is in the link register, which at other times is stale. The code at the pc tells which is the case.
 */
#ifndef STACK_UNWIND_LINK_REGISTER_H
#define STACK_UNWIND_LINK_REGISTER_H

#include "stack/objects.h"
#include "stack/unwind/arch.h"

/* What holds at a pc, as flags. */
enum {
	LINK_IS_CALLER = 1,
	FIRST_RECORD_IS_UNSET = 2, /* PowerPC: the function has a frame, but has not saved its return address */
	CODE_IS_MISSING = 4,	   /* so the addresses alone must decide */
};

#define LINK_CACHE_BITS 12

/* All zeros knows no address. */
struct link_states {
	struct cached_link_state {
		uint64_t pc, view;
		unsigned state;
	} * cache;
	struct intern by_file_address;
};

unsigned link_state_work_out(struct link_states *states, struct objects *objects, const struct arch *arch,
			     struct view view, uint64_t pc);
/* The state for CODE_IS_MISSING, given the link register and the address in the first frame record. */
unsigned link_state_by_addresses(const struct arch *arch, struct view view, uint64_t pc, uint64_t link, uint64_t first);
void link_states_free(struct link_states *states);

static inline unsigned link_state_at(struct link_states *states, struct objects *objects, const struct arch *arch,
				     struct view view, uint64_t pc)
{
	uint64_t number = view_number(view) + 1;
	struct cached_link_state *entry;

	if (UNLIKELY(!states->cache))
		states->cache = mem_zeroed(BIT(LINK_CACHE_BITS), sizeof *states->cache);
	entry = &states->cache[(pc ^ number) * GOLDEN_RATIO >> (64 - LINK_CACHE_BITS)];
	if (UNLIKELY(entry->pc != pc || entry->view != number))
		*entry = (struct cached_link_state){ pc, number, link_state_work_out(states, objects, arch, view, pc) };
	return entry->state;
}

#endif
