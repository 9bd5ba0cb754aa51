/* Identical code folding (--icf): the linker keeps one copy, and the line tables of all the functions point at it. */
#ifndef DWARF_FOLDING_H
#define DWARF_FOLDING_H

#include "base/table.h"
#include "elf/elf.h"

/* Whether the file's linker is one that can do that: gold, lld or mold. */
bool linker_can_fold(struct elf *elf);
/* Marks each address at which the line tables have several functions begin. */
void dwarf_find_folded(struct elf *elf, struct table *addresses);

#endif
