/* What formats need to know of the traced kernel, beyond the event itself. */
#ifndef TRACEFMT_KERNEL_H
#define TRACEFMT_KERNEL_H

#include "base/intern.h"
#include "symbol/kallsyms.h"
#include "symbol/symtab.h"

#define KERNEL_SYMBOLS_LIMIT (256 * MIB)
#define KERNEL_MODULES_MAX UINT16_MAX

struct traced_symbol {
	uint64_t address; /* that was looked up */
	struct span name, module;
	uint64_t offset, size;
};

struct traced_symbols {
	struct symtab table;	    /* a symbol's tag is its module's number, from 1 */
	ARRAY(struct span) modules; /* each is one of module_names */
	struct intern module_names;
	struct traced_symbol *cache; /* NULL until the first look-up after a change */
	/* If set, runs once before the first look-up, as many traces never need a symbol. */
	void (*load)(void *context);
	void *context;
};

struct traced_kernel {
	bool big;
	uint8_t long_size;
	struct traced_symbols symbols;
	struct table strings;	 /* address to struct span, from printk_formats */
	struct intern constants; /* name to uint64_t, from the user */
};

/* False past the limits. */
bool traced_kernel_add_symbol(struct traced_kernel *kernel, const struct kallsym *symbol);
/* NULL if there is none. The result lasts until the next call. */
const struct traced_symbol *traced_kernel_find_symbol(struct traced_kernel *kernel, uint64_t address);
void traced_kernel_forget_symbols(struct traced_kernel *kernel);

#endif
