/* .ARM.exidx and .ARM.extab, the unwind tables of 32-bit Arm. They describe a function's body, not its ends. */
#ifndef STACK_UNWIND_EXIDX_H
#define STACK_UNWIND_EXIDX_H

#include "dwarf/frames/cfi_row.h"
#include "elf/elf.h"

enum { ARM_SP = 13, ARM_LR, ARM_PC };

struct exidx {
	const struct elf *elf;
	struct str entries;
	uint64_t address;
};

/* Linkers merge neighbours that unwind alike, so this may be a run of functions. */
bool exidx_function(const struct exidx *exidx, uint64_t address, struct extent *function);
enum cfi_result exidx_row(const struct exidx *exidx, uint64_t address, struct cfi_row *row);

#endif
