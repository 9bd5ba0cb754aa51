/* The symbols of the kernel and its modules, from a kallsyms that fits the recording, relocated (KASLR). */
#ifndef SYMBOL_KERNEL_H
#define SYMBOL_KERNEL_H

#include "base/intern.h"
#include "symbol/kallsyms.h"
#include "symbol/search.h"
#include "symbol/symtab.h"

#define KERNEL_NAME "[kernel.kallsyms]"

/* All zeros is a kernel of which nothing is known. */
struct kernel_symbols {
	bool is_mapped;
	struct span reference;	    /* the symbol that the kernel's map names, such as _text */
	uint64_t reference_address; /* where it was while recording; 0 if that was hidden */
	uint64_t map_end;

	struct symtab core;
	struct intern modules; /* each value is a struct symtab */
	uint64_t shift;	       /* from an address in `core` to the recorded one */
	bool is_loaded;
	enum { SOURCE_GIVEN, SOURCE_LIVE, SOURCE_CACHE, SOURCE_CACHE_ALONE } source;
};

/* For symbols that the recording itself holds. */
void kernel_add_symbol(struct kernel_symbols *kernel, const struct kallsym *from);
/* The first look-up finds and reads the symbols, or warns. */
struct span kernel_find(struct kernel_symbols *kernel, const struct symbol_search *search, uint64_t address,
			uint64_t *off);

struct module_symbols {
	struct symtab *table;
	uint64_t shift; /* from an address in it to the recorded one */
};

/* `name` has no brackets. Returns NULL, or why it has no symbols, or "" if the kernel has none either. */
const char *kernel_find_module(struct kernel_symbols *kernel, const struct symbol_search *search, struct span name,
			       const struct build_id *id, struct extent mapped, struct module_symbols *found);
void kernel_free(struct kernel_symbols *kernel);

#endif
