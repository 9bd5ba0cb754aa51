/* Between naming.c and the modules that find a symbol in each kind of object. */
#ifndef STACK_NAMING_LOOKUP_H
#define STACK_NAMING_LOOKUP_H

#include "stack/jitdumps.h"
#include "stack/naming/naming.h"

struct lookup {
	const struct address *query;
	uint64_t address;
	const struct map *map; /* NULL if there is none */

	/* What is found. */
	const struct interned *dso;
	struct symbol_match symbol;  /* at its recorded address */
	struct module_symbols table; /* that has the symbol, if that can have namesakes */
	bool is_jit;
	struct object_file *file; /* that may know the source; or NULL */
	uint64_t file_shift;	  /* from an address in it to the recorded one */
	struct jit_sources jit;
	struct dumped_code dumped;
};

void warn_of_no_symbols(struct naming *naming, const struct object *object, const char *reason, const char *advice);
/* For naming_finish(). */
void note_lack_of_debug_info(struct naming *naming, const struct object *object);

static inline bool wants_source(const struct naming *naming)
{
	return naming->options.inlines || naming->options.source_lines;
}

/* `shift` leads from an address in the file to the recorded one. */
static inline void look_up_in_binary(struct lookup *lookup, struct object_file *file, uint64_t shift)
{
	lookup->file = file;
	lookup->file_shift = shift;
	lookup->symbol = symbol_moved(object_file_symbol(file, lookup->address - shift), shift);
	lookup->table = (struct module_symbols){ &file->symbols, shift };
}

/* Also for a kernel address outside the maps. */
void look_up_in_kernel(struct naming *naming, struct lookup *lookup);
struct symbol_match kernel_variable_at(struct naming *naming, uint64_t address);
void look_up_in_guest(struct naming *naming, struct lookup *lookup);
void look_up_in_module(struct naming *naming, struct lookup *lookup);
/* In the JIT maps and jitdumps of the process and its ancestors. `object` is the JIT map of the map's maker. */
void look_up_in_jit_code(struct naming *naming, struct lookup *lookup, struct object *object);
/* If that found nothing for want of any file. */
void warn_of_no_jit_files(struct naming *naming, const struct lookup *lookup, struct object *object);
void look_up_in_jitdump(struct naming *naming, struct lookup *lookup);
/* Completes the real function's location, and returns those of the inlined ones, as named_address has them. */
const struct interned *name_by_source(struct naming *naming, const struct lookup *lookup, struct location *location);
/* Grows when any of the files changes. */
uint32_t jit_sources_version(const struct jit_sources *sources);

#endif
