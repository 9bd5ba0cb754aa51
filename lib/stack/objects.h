/* The things that get mapped, and the symbols in them, each read when an address first falls there. */
#ifndef STACK_OBJECTS_H
#define STACK_OBJECTS_H

#include "stack/maps.h"
#include "stack/stack.h"
#include "symbol/files.h"
#include "symbol/jit_map.h"
#include "symbol/kernel.h"

enum object_kind {
	OBJECT_PLAIN, /* memory that has no symbols */
	OBJECT_FILE,
	OBJECT_JIT,
	OBJECT_JIT_FILE, /* simpleperf's name for code that Android compiled while it ran */
	OBJECT_KERNEL,
	OBJECT_MODULE,
	OBJECT_KSYMBOL, /* one function that the kernel made, such as a BPF program */
};

struct object {
	enum object_kind kind;
	const struct interned *name; /* as it is shown */
	struct path *path;	     /* as it was recorded */
	struct file_identity identity;
	bool is_loaded;
	const char *failure; /* why it has no symbols */
	struct object_file file;
	struct module_symbols module;
	struct jit_map jit;
};

/* Set `locations` and the first fields of `search`; the rest begins as zeros. */
struct objects {
	struct locations *locations;
	struct symbol_search search;
	struct kernel_symbols kernel;
	struct intern paths, set;
	struct buffer key;
	uint32_t generation; /* raise it to make the resolver forget the names that it has cached */
};

/* Takes any record, and notes those that tell of the machine, of build ids or of symbols. */
void objects_note(struct objects *objects, const struct record *record);
/* The map that an MMAP, MMAP2 or KSYMBOL record describes. */
struct map objects_map(struct objects *objects, const struct record *record);

/* NO_FILE_OFFSET unless the map is of a user's file. */
uint64_t map_file_offset(const struct map *map, uint64_t address);
/* The very file that was mapped, opened on first use. NULL if the map is of no file, or that cannot be found. */
struct object_file *objects_file(struct objects *objects, const struct map *map);
/* The symbol's name, valid until the next call. Warns, once, if the object has no symbols. */
struct span objects_find(struct objects *objects, const struct map *map, uint64_t address, uint64_t *off);
void objects_free(struct objects *objects);

#endif
