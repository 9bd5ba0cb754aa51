/* Finding the very ELF file that was mapped, and its separate debug file. A doubtful one is never used. */
#ifndef SYMBOL_BINARY_H
#define SYMBOL_BINARY_H

#include "elf/elf.h"
#include "symbol/search.h"

#define VDSO_NAME "[vdso]"

/* What the recording knows of a file, beside its path. Zero where it does not. */
struct identity {
	uint64_t inode, generation;
	struct build_id id;
	bool is_32_bit; /* for the vdso, of which a kernel has several */
};

/* Opens the file and fills the table. Otherwise returns why not and what would help, for a warning. */
const char *binary_load(const struct symbol_search *search, const char *path, const struct identity *identity,
			struct elf *elf, struct symtab *table);

#endif
