/*
 * The function that holds an address, and those inlined in it. A unit is searched once for its functions; what is
 * inside one is read when an address first falls in it.
 */
#ifndef DWARF_FUNCTIONS_H
#define DWARF_FUNCTIONS_H

#include "dwarf/containers.h"
#include "dwarf/line_program.h"
#include "dwarf/units.h"

/* A real function, or one inlined copy of a function. */
struct code_scope {
	uint64_t entry;			       /* its offset in the unit */
	struct source_line call;	       /* in the caller */
	uint32_t to_caller;		       /* how many scopes back that is; 0 for the real function */
	const struct dwarf_function *function; /* NULL until scope_function() */
};

/* The innermost scope, or NULL. */
struct code_scope *scope_at(struct dwarf_unit *unit, uint64_t address);
/* The address of a real function of the unit whose abstract origin this is; 0 if there is none. */
uint64_t unit_instance_of(struct dwarf_unit *unit, struct dwarf_value origin);
/* The namespaces, classes and functions of a unit in C++. */
struct containers unit_containers(struct dwarf_unit *unit);

static inline struct code_scope *scope_caller(struct code_scope *scope)
{
	return scope->to_caller ? scope - scope->to_caller : NULL;
}

#endif
