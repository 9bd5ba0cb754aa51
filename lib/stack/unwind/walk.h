/* From a thread's registers and a copy of its stack to the addresses of its frames. */
#ifndef STACK_UNWIND_WALK_H
#define STACK_UNWIND_WALK_H

#include "stack/unwind/rules.h"

#define DEPTH_LIMIT 16384 /* more return addresses than the largest dump can hold */

typedef ARRAY(uint64_t) chain_entries;

/* Fill in all but `pc`. */
struct walk {
	struct rules *rules;
	struct rule_scope scope;
	struct frame_state frame; /* with the pc and the stack pointer */
	uint64_t address_mask;	  /* of the bits that are not a signature or an instruction set */

	uint64_t pc; /* of the last frame */
};

/* Appends the frames, leaf first, with MARKER_USER before each that is not a caller's return address. */
enum stack_end walk_stack(struct walk *walk, chain_entries *chain);

#endif
