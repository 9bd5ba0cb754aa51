/* What a recording tells of the machine that made it, as far as stacks need it. All zeros knows nothing. */
#ifndef STACK_UNWIND_MACHINE_H
#define STACK_UNWIND_MACHINE_H

#include "records/perf_kinds.h"
#include "stack/unwind/arch.h"

struct machine {
	char kernel[32]; /* `uname -m`; empty if not known */
	bool big, is_aarch64, is_powerpc;
	/* The recording does not say which bits of a return address hold a signature, but none that a map uses can. */
	uint64_t user_address_bits;
	const struct arch *arches[2]; /* of its 32-bit and 64-bit tasks; NULL until the unwinder has seen one */
};

/* Takes any record. */
void machine_note(struct machine *machine, const struct record *record);

#endif
