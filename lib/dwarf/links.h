/* Opening the other files that debug information refers to, and making sure that they are the right ones. */
#ifndef DWARF_LINKS_H
#define DWARF_LINKS_H

#include "dwarf/entries.h"

/* The file into which dwz moved what several binaries share. NULL, with a complaint, if it cannot be had. */
struct dwarf_file *link_supplement(struct dwarf_file *file);
/*
 * With split DWARF the binary has a skeleton of each unit, whose entries are in a .dwo file or a .dwp package of them.
 * This gives a skeleton's split unit. Any other unit is its own, and so is a skeleton whose file cannot be had.
 */
struct dwarf_unit *split_unit_of(struct dwarf_unit *unit);

#endif
