/* Local functions of one object that have the same name, as static ones in two source files can. */
#ifndef SYMBOL_NAMESAKES_H
#define SYMBOL_NAMESAKES_H

#include "symbol/symtab.h"

#define UNKNOWN_SOURCE_FILE UINT16_MAX /* the tag of a local symbol that no FILE symbol accounts for */

/*
 * What tells the symbol from its namesakes: its source file, or else an address, written in `room` of PUT_MAX bytes.
 * Empty if it has none, or is the global one. Overloads and clones of one function get the same answer.
 */
struct str symtab_defined_at(struct symtab *table, struct symbol_match symbol, char *room);

#endif
