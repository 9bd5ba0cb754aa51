/* The symbols of one object: add them, settle them if they may be aliases or lack sizes, then look up. */
#ifndef SYMBOL_SYMTAB_H
#define SYMBOL_SYMTAB_H

#include "base/buffer.h"
#include "base/interval_index.h"

/* Of a symbol file, and of each table in an ELF file. */
#define SYMBOL_FILE_LIMIT (1024 * MIB)

#define RANK_MAX 0x7fffffffU

struct symbol {
	struct extent extent;
	uint32_t name;		 /* where it begins in `names`; an empty name only ends the symbol before it */
	unsigned rank : 31;	 /* among aliases, the highest is chosen */
	unsigned lacks_size : 1; /* it ends at the next symbol, and at extent.end at the latest */
};

/* All zeros is an empty table. */
struct symtab {
	ARRAY(struct symbol) symbols;
	struct buffer names;
	struct interval_index index;
};

/* Copies the name. The result is valid until the next symbol is added. */
struct symbol *symtab_add(struct symtab *table, struct extent extent, struct span name);
/* Keeps one of each set of aliases, and gives each symbol an end. Without this, a later symbol hides an earlier. */
void symtab_settle(struct symtab *table);
/* The name of the symbol at an address and the distance from its start, or an empty name. */
struct span symtab_find(struct symtab *table, uint64_t address, uint64_t *off);
void symtab_free(struct symtab *table);

#endif
