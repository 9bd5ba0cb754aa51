/*
 * The function that holds an address, and those inlined in it. A unit is searched once for its functions; what is
 * inside one is read when an address first falls in it.
 */
#ifndef DWARF_FUNCTIONS_H
#define DWARF_FUNCTIONS_H

#include "dwarf/line_program.h"
#include "dwarf/units.h"

/* A real function, or one inlined copy of a function. */
struct code_scope {
	uint64_t entry;		 /* its offset in the unit */
	struct source_line call; /* in the caller */
	uint32_t to_caller;	 /* how many scopes back that is; 0 for the real function */
	uint32_t name_len;
	const char *name; /* NULL until scope_name() */
};

/* The innermost scope, or NULL. */
struct code_scope *scope_at(struct dwarf_unit *unit, uint64_t address);
/* Empty if it has none. */
struct span scope_name(struct dwarf_unit *unit, struct code_scope *scope);

static inline struct code_scope *scope_caller(struct code_scope *scope)
{
	return scope->to_caller ? scope - scope->to_caller : NULL;
}

#endif
