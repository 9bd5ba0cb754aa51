/* The types that have codes of their own. */
#ifndef DEMANGLE_ITANIUM_BUILTINS_H
#define DEMANGLE_ITANIUM_BUILTINS_H

#include "demangle/parser.h"

struct builtin_type {
	const char *name;
	const char *literal; /* the layout of a value %2 of the type %1, where that is not a cast */
};

/* Takes the type's code, if one is next. Otherwise NULL. */
const struct builtin_type *itanium_builtin_type(struct parser *p);

#endif
