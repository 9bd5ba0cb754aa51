/* Relocations, and what a file that is not yet linked, such as a kernel module, needs before it can be read. */
#ifndef ELF_RELOCATION_H
#define ELF_RELOCATION_H

#include "elf/elf.h"

struct elf_relocation {
	uint64_t offset, symbol;
	uint64_t addend; /* 0 in a table without addends */
	unsigned type;
};

/* False at the end of the table, whose bytes are those of `section`. */
bool elf_next_relocation(const struct elf *elf, const struct elf_section *section, struct cursor *table,
			 struct elf_relocation *relocation);

/* Gives the sections addresses, from 0 and in the order of the kernel's loader: the code that stays comes first. */
void elf_lay_out(struct elf *elf);

/* Applies a section's relocations, if it has any, to its copy, which is made if need be. Returns an error or NULL. */
const char *elf_relocate(struct elf *elf, struct elf_section *section);

#endif
