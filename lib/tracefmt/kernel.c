#include "tracefmt/kernel.h"

#define CACHE_SIZE 2048
/* A longer gap lies between sections, and what falls in it is no part of the symbol before. */
#define SYMBOL_SIZE_MAX (16 * MIB)
#define LAST_SYMBOL_SIZE (4 * KIB)

/* Modules list the assembler's marks for code and data, and its local labels, which the kernel never names. */
static bool is_label(struct span name)
{
	return span_starts(name, "$") || span_starts(name, ".L") || span_starts(name, "L0\1");
}

static uint16_t module_tag(struct traced_symbols *symbols, struct span module)
{
	const struct interned *entry = intern_add(&symbols->module_names, module);

	if (entry->number == symbols->modules.count)
		*ARRAY_ADD(&symbols->modules) = entry->text;
	return (uint16_t)(entry->number + 1);
}

bool traced_kernel_add_symbol(struct traced_kernel *kernel, const struct kallsym *symbol)
{
	struct traced_symbols *symbols = &kernel->symbols;
	struct symtab *table = &symbols->table;

	if (table->names.len + table->symbols.count * sizeof(struct symbol) > KERNEL_SYMBOLS_LIMIT ||
	    symbols->modules.count == KERNEL_MODULES_MAX)
		return false;
	/* kptr_restrict shows every address as 0. */
	if (!symbol->address || is_label(symbol->name))
		return true;
	table->aliases = ALIAS_FIRST;
	symtab_add(table, extent_of(symbol->address, 0), symbol->name)->tag =
		symbol->module.len ? module_tag(symbols, symbol->module) : 0;
	free(symbols->cache);
	symbols->cache = NULL;
	return true;
}

static struct traced_symbol search(struct traced_symbols *symbols, uint64_t address)
{
	struct symbol_match match = symtab_find(&symbols->table, address);
	struct traced_symbol found = { address, match.name,
				       match.tag ? symbols->modules.items[match.tag - 1] : span_of(""),
				       address - match.extent.start, match.extent.end - match.extent.start };

	if (found.size > SYMBOL_SIZE_MAX)
		found.size = LAST_SYMBOL_SIZE;
	if (found.offset >= found.size)
		found.name.len = 0;
	return found;
}

const struct traced_symbol *traced_kernel_find_symbol(struct traced_kernel *kernel, uint64_t address)
{
	struct traced_symbols *symbols = &kernel->symbols;
	void (*load)(void *) = symbols->load;
	struct traced_symbol *cached;

	symbols->load = NULL;
	if (UNLIKELY(load))
		load(symbols->context);
	if (UNLIKELY(!symbols->cache))
		symbols->cache = mem_zeroed(CACHE_SIZE, sizeof *symbols->cache);
	cached = &symbols->cache[hash_u64(address) % CACHE_SIZE];
	if (cached->address != address)
		*cached = search(symbols, address);
	return cached->name.len ? cached : NULL;
}

void traced_kernel_forget_symbols(struct traced_kernel *kernel)
{
	symtab_free(&kernel->symbols.table);
	free(kernel->symbols.modules.items);
	intern_free(&kernel->symbols.module_names);
	free(kernel->symbols.cache);
	kernel->symbols = (struct traced_symbols){ 0 };
}
