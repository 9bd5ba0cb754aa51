/* The things that get mapped, as the recording describes them, and the files behind them. */
#ifndef STACK_OBJECTS_H
#define STACK_OBJECTS_H

#include "stack/maps.h"
#include "stack/stack.h"
#include "symbol/jit_map.h"
#include "symbol/jitdump.h"
#include "symbol/kernel.h"
#include "symbol/mapped_file.h"
#include "symbol/object_files.h"
#include "symbol/simpleperf.h"

/*
 * A process's jitdump is entered among its maps here, where no frame can be. So it is inherited and forgotten as they
 * are, and is found as of a time.
 */
#define JITDUMP_ADDRESS (UINT64_MAX - 1)

enum object_kind {
	OBJECT_PLAIN, /* memory that has no symbols */
	OBJECT_FILE,
	OBJECT_JIT,	/* anonymous code, of any process */
	OBJECT_JIT_MAP, /* that of one process; it is in no map */
	OBJECT_JITDUMP,
	OBJECT_JIT_FILE, /* simpleperf's name for code that Android compiled while it ran */
	OBJECT_KERNEL,
	OBJECT_MODULE,
	OBJECT_KSYMBOL, /* one function that the kernel made, such as a BPF program */
};

struct recorded_path {
	struct str text;
	const char *file_path; /* the same, less any " (deleted)" */
	struct path_facts facts;
	uint64_t inode, generation; /* as last mapped */
	uint32_t id_changes;
	struct simpleperf_table embedded;
	unsigned warnings; /* a bit for each kind that it has had */
};

enum warning {
	WARNING_SYMBOLS,
	WARNING_DEBUG_INFO,
	WARNING_SHRUNK,
	WARNING_BAD_LINES,
	WARNING_CLOCK,
	WARNING_REUSE,
	WARNING_FOLDED
};

/* Whether the path has not had that warning before. */
static inline bool is_first_warning(struct recorded_path *path, enum warning warning)
{
	bool is_first = !(path->warnings & 1U << warning);

	path->warnings |= 1U << warning;
	return is_first;
}

struct watched_jitdump {
	struct watched_file file;
	struct jitdump dump;
};

struct object {
	enum object_kind kind;
	const struct interned *name; /* as it is shown */
	struct recorded_path *path;
	struct file_identity identity;
	size_t number;
	bool is_jit; /* a runtime made its code */

	const struct interned *file; /* its entry among the object files */
	char *failure;		     /* why there is no file */
	uint32_t searches, id_changes;
	int32_t searched_pid;
	uint64_t rewritten_at; /* the file is not the one of maps before this time */
	uint64_t checked_at;   /* the time of a map that it is known to be the file of */
	struct object *latest; /* what has since been written in its place, or NULL */

	struct module_symbols module;
	struct jit_map *jit_map;
	struct watched_jitdump *jitdump;
	uint32_t jit_version; /* grows as either changes */
};

/* resolver_init() sets it up. */
struct objects {
	struct locations *locations;
	struct symbol_search search;
	struct kernel_symbols kernel;
	struct intern paths, base_names, set;
	struct table jit_maps, jitdumps; /* by pid */
	uint64_t first_time;		 /* of the first record that has one; 0 until then */
	struct map newest_module;	 /* perf lists it first */
	struct buffer key;
	uint32_t generation; /* grows when names that were given may no longer hold */
};

/* Takes any record, and notes those that tell of the machine, of build ids or of symbols. */
void objects_note(struct objects *objects, const struct record *record);
/* The map that an MMAP, MMAP2 or KSYMBOL record describes. */
struct map objects_map(struct objects *objects, const struct record *record);
/* The entry at JITDUMP_ADDRESS, given the map of a jitdump. */
struct map objects_jitdump_entry(struct objects *objects, struct map map);
/* Frees what only that process needed. */
void objects_forget_process(struct objects *objects, int64_t pid);
void objects_free(struct objects *objects);

/* NO_FILE_OFFSET unless the map is of a user's file. */
static inline uint64_t map_file_offset(const struct map *map, uint64_t address)
{
	return map->object->kind == OBJECT_FILE ? address - map->extent.start + map->pgoff : NO_FILE_OFFSET;
}

/* The very file that was mapped, opened on first use. NULL if the map is of no file, or that cannot be found. */
struct object_file *objects_file(struct objects *objects, const struct map *map);
/* The file's map that this anonymous one stands for at the address, or NULL. The file has been found. */
const struct map *replaced_file_map(struct objects *objects, struct view view, const struct map *anonymous,
				    uint64_t address);
/* The object that stands for a process's JIT map. */
struct object *objects_jit_map(struct objects *objects, int64_t pid);
/* As the kernel spells it: [snd_pcm] for snd-pcm. */
const struct interned *objects_module_name(struct objects *objects, struct str name);

#endif
