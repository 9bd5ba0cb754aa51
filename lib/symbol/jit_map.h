/* The /tmp/perf-PID.map in which a runtime names the code that it has made. */
#ifndef SYMBOL_JIT_MAP_H
#define SYMBOL_JIT_MAP_H

#include "symbol/search.h"
#include "symbol/symtab.h"

/* All zeros is one that has not been read. */
struct jit_map {
	struct symtab symbols;
	uint64_t size; /* when it was last read */
};

/* Reads it, again if it has grown: in a live pipeline its process still runs. False if it is not there. */
bool jit_map_read(struct jit_map *map, const struct symbol_search *search, const char *path);

#endif
