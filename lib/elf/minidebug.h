/* .gnu_debugdata, or MiniDebugInfo: a small ELF file, packed with xz, whose .symtab has what .dynsym lacks. */
#ifndef ELF_MINIDEBUG_H
#define ELF_MINIDEBUG_H

#include "elf/elf.h"

/* Leaves `inner` closed if there is none. Returns why it could not be opened, or NULL. */
const char *elf_open_minidebug(struct elf *outer, struct elf *inner);

#endif
