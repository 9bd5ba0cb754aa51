/* A chain that has lost the frame pointers follows data, in which a pointer to a function looks like a caller. */
#ifndef STACK_UNWIND_FALSE_CALLERS_H
#define STACK_UNWIND_FALSE_CALLERS_H

#include "stack/resolver.h"

/*
 * Takes the last of the resolver's frames off for as long as their code shows that nothing returns there.
 * `verdicts` remembers what it showed.
 */
void drop_false_callers(struct resolver *resolver, struct table *verdicts, int64_t pid, uint64_t time);

#endif
