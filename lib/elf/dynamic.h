/* The dynamic section, which says what the loader must add to a program. */
#ifndef ELF_DYNAMIC_H
#define ELF_DYNAMIC_H

#include "elf/elf.h"

/* Whether the file is linked with that library, whose name may have more of a version than the link has. */
bool elf_needs_library(struct elf *elf, struct str file_name);

#endif
