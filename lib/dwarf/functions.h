/*
 * The function that holds an address, and those inlined in it. A unit is searched once for its functions; what is
 * inside one is read when an address first falls in it.
 */
#ifndef DWARF_FUNCTIONS_H
#define DWARF_FUNCTIONS_H

#include "dwarf/lines.h"

/* A real function, or one inlined copy of a function. */
struct code_scope {
	uint64_t entry;			       /* its offset in the unit */
	struct source_line call;	       /* in the caller */
	uint32_t to_caller;		       /* how many scopes back that is; 0 for the real function */
	const struct dwarf_function *function; /* NULL until scope_function() */
};

/* A namespace, class or function that has a function inside. They are noted, as an entry does not name its parent. */
struct container {
	uint64_t entry, end; /* offsets in the unit */
	uint32_t parent;     /* its index plus one; 0 for none */
	uint32_t depth;
	uint16_t tag;
	bool holds_function;
};

/* In the order of the unit. */
struct containers {
	const struct container *items;
	size_t count;
};

/* The innermost scope, or NULL. */
struct code_scope *scope_at(struct dwarf_unit *unit, uint64_t address);
const struct dwarf_function *scope_function(struct dwarf_unit *unit, struct code_scope *scope);
/* The address of a real function of the unit whose abstract origin this is; 0 if there is none. */
uint64_t unit_instance_of(struct dwarf_unit *unit, struct dwarf_value origin);
/* The namespaces, classes and functions of a unit in C++. */
struct containers unit_containers(struct dwarf_unit *unit);
/* The innermost one around the entry at an offset, or NULL. */
const struct container *container_around(struct containers containers, uint64_t offset);

static inline struct code_scope *scope_caller(struct code_scope *scope)
{
	return scope->to_caller ? scope - scope->to_caller : NULL;
}

#endif
