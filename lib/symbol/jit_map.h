/* The /tmp/perf-PID.map in which a runtime names the code that it has made. */
#ifndef SYMBOL_JIT_MAP_H
#define SYMBOL_JIT_MAP_H

#include "symbol/symtab.h"
#include "symbol/watched_file.h"

/* All zeros is one that has not been sought. */
struct jit_map {
	struct watched_file file;
	struct symtab symbols;
	uint64_t read_to;     /* the end of its last whole line */
	uint64_t fingerprint; /* of the bytes before that */
	const char *problem;  /* to follow its path in a warning */
};

/* Lists where the map of a process may be. `address` is of some code that it has made. */
void jit_map_locate(struct jit_map *map, const struct symbol_search *search, int64_t pid, uint64_t address);
/* Reads what has been added, or all again if it was rewritten. Returns whether there was anything. */
bool jit_map_update(struct jit_map *map, const struct symbol_search *search);
void jit_map_free(struct jit_map *map);

/* The pids that have a map under --symfs; 0 if there are more than `most`. */
size_t jit_map_list(const struct symbol_search *search, int64_t *pids, size_t most);

#endif
