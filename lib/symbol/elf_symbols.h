/* From an ELF file to a table of symbols. */
#ifndef SYMBOL_ELF_SYMBOLS_H
#define SYMBOL_ELF_SYMBOLS_H

#include "elf/elf.h"
#include "symbol/symtab.h"

/* Adds the symbols of .symtab and .dynsym. False if either is damaged or past the limit. */
bool symtab_add_elf(struct symtab *table, struct elf *elf);
/* Adds NAME@plt for the entries of the procedure linkage table. The other symbols must be settled. */
void symtab_add_plt(struct symtab *table, struct elf *elf);
/* By a search of the whole .symtab. */
bool elf_symbol_address(struct elf *elf, struct str name, uint64_t *address);

#endif
