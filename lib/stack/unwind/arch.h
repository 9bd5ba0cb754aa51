/* What the unwinder knows of each architecture. Register numbers are DWARF's. */
#ifndef STACK_UNWIND_ARCH_H
#define STACK_UNWIND_ARCH_H

#include "stack/unwind/lookahead/emulator.h"

/* The 32 bits that lie `distance` bytes before a return address, if a call came before it. */
struct call_pattern {
	uint32_t distance, mask, value;
};

/* The code that a signal handler returns to. Not every libc and vdso describes it in a table. */
struct signal_stub {
	struct str code;
	int32_t offset;	      /* of the saved registers, from the stack pointer */
	struct str registers; /* their numbers, in the order of the kernel's struct sigcontext */
};

struct arch {
	const char *kernels; /* a shell pattern for `uname -m` */
	unsigned elf_machine;
	size_t word;

	uint64_t usual_masks[2]; /* the registers that perf asks for */
	struct str registers;	 /* the number of each of perf's, by its bit in the mask */
	uint8_t pc, sp, link;

	/* The frame pointer, and where the caller's is saved, counted from it. The return address comes next. */
	uint8_t fp;
	int8_t frame_record;
	bool frame_record_floats; /* it need not be at the top of its frame, and so does not give the caller's sp */

	bool signs_addresses, has_thumb_bit;
	bool has_loose_tables; /* some compilers leave prologues and epilogues undescribed */

	const struct call_pattern *calls; /* ends with a distance of 0 */
	const struct signal_stub *stubs;  /* ends with no code */
	/* What a thread's or fiber's function returns to, where no table says so. Ends with no code; may be NULL. */
	const struct str *exits;
	instruction_decoder *decoder; /* may be NULL */
};

/* An emulator of its code, which stops at the first call and watches no register. */
static inline struct emulator arch_emulator(const struct arch *arch, bool likes_branches)
{
	return (struct emulator){ .word = arch->word,
				  .sp = arch->sp,
				  .link = arch->link,
				  .watched = NO_REGISTER,
				  .likes_branches = likes_branches };
}

extern const struct arch *const aarch64_arch;
/* 64-bit PowerPC, of which only the chains that the kernel recorded are understood. */
extern const struct arch powerpc_arch;

/* The next one after `previous`, which may be NULL, for tasks of this word size. An empty `kernel` matches all. */
const struct arch *arch_next(const struct arch *previous, const char *kernel, size_t word);
/* NULL if such files cannot be unwound. */
const struct arch *arch_of_elf(unsigned machine);
/* The row at the first instruction of a function, and at its last. */
struct cfi_row arch_frameless_row(const struct arch *arch);

#endif
