/* Between naming.c and the modules that find a symbol in each kind of object. */
#ifndef STACK_NAMING_LOOKUP_H
#define STACK_NAMING_LOOKUP_H

#include "stack/naming/naming.h"

struct lookup {
	const struct address *query;
	uint64_t address;
	const struct map *map; /* NULL if there is none */

	/* What is found. */
	const struct interned *dso;
	struct symbol_match symbol; /* at its recorded address */
	bool is_jit;
	struct object_file *file; /* that may know the source; or NULL */
	uint64_t file_shift;	  /* from an address in it to the recorded one */
	struct jit_sources jit;
};

enum warning { WARNING_SYMBOLS, WARNING_DEBUG_INFO, WARNING_SHRUNK, WARNING_BAD_LINES, WARNING_CLOCK };

/* Whether the path has not had that warning before. */
static inline bool is_first_warning(struct recorded_path *path, enum warning warning)
{
	bool is_first = !(path->warnings & 1U << warning);

	path->warnings |= 1U << warning;
	return is_first;
}

void warn_of_no_symbols(struct naming *naming, const struct object *object, const char *reason, const char *advice);
/* For naming_finish(). */
void note_lack_of_debug_info(struct naming *naming, const struct object *object);

static inline bool wants_source(const struct naming *naming)
{
	return naming->options.inlines || naming->options.source_lines;
}

/* Also for a kernel address outside the maps. */
void look_up_in_kernel(struct naming *naming, struct lookup *lookup);
void look_up_in_module(struct naming *naming, struct lookup *lookup);
/* In the process's JIT map, `object`, and in its jitdump if it has one. */
void look_up_in_jit_code(struct naming *naming, struct lookup *lookup, struct object *object);
void look_up_in_jitdump(struct naming *naming, struct lookup *lookup);

#endif
