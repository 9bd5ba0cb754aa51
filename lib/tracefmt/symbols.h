/* The traced kernel's symbols, by address. All zeros is an empty set. */
#ifndef TRACEFMT_SYMBOLS_H
#define TRACEFMT_SYMBOLS_H

#include "base/buffer.h"
#include "symbol/kallsyms.h"

#define SYMBOL_NAMES_LIMIT (256 * MIB)

struct symbol_entry {
	uint64_t address;
	uint32_t text; /* where the name lies in `names`; the module follows it */
	uint16_t name_len, module_len;
};

struct kernel_symbol {
	struct span name, module;
	uint64_t offset, size;
};

struct symbols {
	ARRAY(struct symbol_entry) entries;
	size_t in_order; /* so many came sorted; the rest, mostly of modules, are sorted by themselves */
	struct buffer names;
	struct symbol_memo *memos; /* NULL until the first look-up after a change */
	/* If set, runs once before the first look-up, as many traces never need a symbol. */
	void (*load)(void *context);
	void *context;
};

/* False past the limit. */
bool symbols_add(struct symbols *symbols, const struct kallsym *symbol);
/* Of several at one address the first is found, as in the kernel. The result lasts until the next change. */
bool symbols_find(struct symbols *symbols, uint64_t address, struct kernel_symbol *found);
void symbols_free(struct symbols *symbols);

#endif
