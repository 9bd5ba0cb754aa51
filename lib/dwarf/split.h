/* Split DWARF: the binary has a skeleton of each unit, whose entries are in a .dwo file or a .dwp package of them. */
#ifndef DWARF_SPLIT_H
#define DWARF_SPLIT_H

#include "dwarf/units.h"

/* The split unit of a skeleton. Any other unit is its own, and so is a skeleton whose file cannot be had. */
struct dwarf_unit *split_unit_of(struct dwarf_unit *unit);

#endif
