/*
 * The table from which a Go program prints its own stack traces, and which stripping therefore leaves in place.
 * It is searched where it lies, in any of its forms since Go 1.2. Addresses are the ELF file's own.
 */
#ifndef SYMBOL_GOPCLNTAB_H
#define SYMBOL_GOPCLNTAB_H

#include "elf/elf.h"
#include "symbol/symtab.h"

/* It owns nothing, and lasts as long as the ELF file. All zeros is a table without functions. */
struct gopclntab {
	unsigned version; /* the minor number of the first release with this layout */
	size_t instruction_size, entry_size, function_count;
	uint64_t text; /* what the entries' addresses count from */
	struct cursor entries, functions, names, file_indexes, files, pc_values;
};

struct go_line {
	struct str file; /* empty if it is unknown */
	uint32_t line;
};

/* Whether it is a Go program, even one whose table is damaged. */
bool elf_is_go(const struct elf *elf);
/* False if no sound table is found. */
bool gopclntab_open(struct gopclntab *table, const struct elf *elf);
struct symbol_match gopclntab_symbol(const struct gopclntab *table, uint64_t address);
/* The bytes by which the function has moved the stack pointer since it was entered. */
bool gopclntab_frame_size(const struct gopclntab *table, uint64_t address, uint32_t *size);
/* In code that was inlined, the place in the innermost function. */
struct go_line gopclntab_line(const struct gopclntab *table, uint64_t address);

#endif
