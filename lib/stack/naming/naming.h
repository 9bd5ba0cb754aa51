/* From an address to its locations: the symbol and, if asked for, the inlined functions and source lines. */
#ifndef STACK_NAMING_NAMING_H
#define STACK_NAMING_NAMING_H

#include "stack/objects.h"
#include "symbol/jitdump_function.h"

#define STRAY_JIT_MAPS_MAX 64

struct naming_options {
	bool skips_symbols; /* nobody asked for anything that needs a file */
	bool inlines, source_lines, finds_functions, build_ids, tells_namesakes_apart;
};

/* resolver_init() sets it up. */
struct naming {
	struct naming_options options;
	struct objects *objects;
	const struct maps *maps;

	struct intern chains;
	ARRAY(const struct location *) chain;
	struct jitdump_function dumped_function;
	struct dwarf_frame dumped_frame;
	/* The objects that have no debug information. */
	size_t bare_count;
	struct buffer bare_names;

	bool has_sought_vmlinux, has_warned_of_kernel;
	struct object_file *vmlinux;
	uint64_t vmlinux_shift;

	/* The JIT maps under --symfs, one of which may be a container's. */
	bool has_listed_jit_maps;
	int64_t listed_pids[STRAY_JIT_MAPS_MAX];
	size_t listed_count;
};

struct address {
	uint64_t ip, time;
	struct view view;
	const struct map *map; /* that holds it in that view; or NULL */
	enum mode mode;
	bool is_return_address; /* so the call lies before it */
};

/* The files of a runtime that were asked for a name, and as they were then. */
struct jit_sources {
	struct object *files[4]; /* up to a NULL. Any more are of distant ancestors, and are not watched */
	uint32_t version;
	struct extent times; /* in which the answer holds */
};

/* The first four members are the last four of a struct frame. */
struct named_address {
	uint64_t off, file_off, vaddr;
	const struct location *location; /* of the real function */
	const struct interned *inlined;	 /* an array of locations, innermost first; NULL if there are none */
	uint32_t generation;		 /* of the objects; it holds while that stays */
	bool is_entry_stub;		 /* of an interrupt, so the next address is no return address */
	bool has_jit_sources;		 /* so it holds only while jit_name_holds() */
	bool is_outside_code;		 /* a user address that is in no executable map */
	bool is_plain;			 /* the cache's: it has none of those four complications */
};

/* Sets `sources` if it has any. Warns, once for each object, of what is missing. */
void name_address(struct naming *naming, const struct address *address, struct named_address *named,
		  struct jit_sources *sources);
/* In data.c, for an address that is in no function. */
struct named_address name_data(struct naming *naming, const struct address *address);
/* The entry that name_data() needs among a process's maps, given a map of code. Its object is NULL if there is none. */
struct map image_entry_of(struct naming *naming, const struct map *code);
/* Gives the functions of the kernel and its modules, at their recorded addresses, to the formats of tracepoints. */
void list_kernel_symbols(struct naming *naming, struct catalog *catalog);
bool jit_name_holds(struct naming *naming, const struct jit_sources *sources, uint64_t time);
/* Warns of the objects that lacked the debug information that was asked for, and frees all. */
void naming_finish(struct naming *naming);

#endif
