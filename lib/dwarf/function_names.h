/* What a function is called. gcc gives no linkage name to a local one, so that is named by what lies around it. */
#ifndef DWARF_FUNCTION_NAMES_H
#define DWARF_FUNCTION_NAMES_H

#include "dwarf/functions.h"

const struct dwarf_function *scope_function(struct dwarf_unit *unit, struct code_scope *scope);

#endif
