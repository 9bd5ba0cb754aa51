/* The symbols of the kernel and its modules, from a kallsyms that fits the recording, relocated (KASLR). */
#ifndef SYMBOL_KERNEL_H
#define SYMBOL_KERNEL_H

#include "symbol/kallsyms.h"
#include "symbol/search.h"

#define KERNEL_NAME "[kernel.kallsyms]"
#define KERNEL_PAGE 4096 /* the smallest there is; kernels and modules move by whole ones */

/* All zeros is a kernel of which nothing is known. */
struct kernel_symbols {
	struct kallsyms_table list;
	uint64_t shift; /* from an address in its core to the recorded one */
	enum {
		KALLSYMS_FROM_RECORDING,
		KALLSYMS_FROM_USER,
		KALLSYMS_FROM_PROC,
		KALLSYMS_FROM_CACHE,
		KALLSYMS_FROM_CACHE_ALONE, /* /proc has been tried for the modules, and does not serve */
	} source;
	bool is_checked; /* clear it when the recording tells more of its kernel */
	bool has_searched, is_usable;
	const char *failure; /* why it is not usable; NULL if there was nothing to try */
	const char *path;    /* of the file that it is about; or NULL */
};

/* For symbols that the recording itself holds. */
void kernel_note_symbol(struct kernel_symbols *kernel, const struct symbol_search *search, const struct kallsym *from);
/* Finds and reads the symbols, if that is still to be done. The look-ups below need it to have succeeded. */
bool kernel_load(struct kernel_symbols *kernel, const struct symbol_search *search);
/* Frees it, but leaves a kallsyms that was read with the search, for the next recording. */
void kernel_end_recording(struct kernel_symbols *kernel, const struct symbol_search *search);

/* Notes the kernel's own map, whose path must last; and that of a module. */
void recorded_kernel_note_map(struct recorded_kernel *kernel, struct str path, struct extent map, uint64_t pgoff,
			      const struct build_id *id);
void recorded_kernel_note_module(struct recorded_kernel *kernel, struct extent map);
/* How far the kernel has moved since a kallsyms had its reference symbol there. Returns what is amiss, or NULL. */
const char *kernel_find_shift(const struct recorded_kernel *recorded, uint64_t reference, uint64_t text_end,
			      uint64_t data_end, uint64_t *shift);
/* perf ends the kernel's map at _etext or, in later versions, at _edata. Either may be 0. */
bool kernel_fits_map(const struct recorded_kernel *recorded, uint64_t text_end, uint64_t data_end, uint64_t shift);

/* Addresses are those of the recording. */
struct symbol_match kernel_find(struct kernel_symbols *kernel, uint64_t address);

struct module_symbols {
	struct symtab *table;
	uint64_t shift; /* from an address in it to the recorded one */
};

/* For a module that has a map. Returns NULL, or why it has no symbols. */
const char *kernel_find_module(struct kernel_symbols *kernel, const struct symbol_search *search, struct str name,
			       const struct build_id *id, struct extent mapped, struct module_symbols *found);
/* For code outside the maps: the module that has a function there, if the kallsyms may be of the recorded boot. */
const struct kernel_module *kernel_find_late_module(struct kernel_symbols *kernel, const struct symbol_search *search,
						    uint64_t address, struct symbol_match *match);

#endif
