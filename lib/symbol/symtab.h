/* Symbols by address. More may be added between look-ups, at no great cost. */
#ifndef SYMBOL_SYMTAB_H
#define SYMBOL_SYMTAB_H

#include "base/buffer.h"
#include "base/interval_index.h"

/* Of a symbol file, and of each table in an ELF file. */
#define SYMBOL_FILE_LIMIT (1024 * MIB)

/* Which of several symbols at an address is found. */
enum alias_rule {
	ALIAS_NEWEST, /* the one added last, wherever they overlap, unless symtab_settle() has chosen */
	/* For kallsyms, which has no sizes: a symbol ends where the next one starts. */
	ALIAS_FIRST, /* as in the kernel */
	ALIAS_LAST,  /* as in perf */
};

struct symbol {
	struct extent extent;
	uint32_t name; /* where it begins in `names`; an empty name only ends the symbol before it */
	uint16_t tag;  /* the caller's */
	/* For symtab_settle(). */
	uint8_t rank : 7;		 /* among aliases, the highest is chosen */
	uint8_t has_unrelated_alias : 1; /* set there: its code may be that of two functions */
	bool lacks_size;		 /* it ends at the next symbol, and at extent.end at the latest */
};

/* All zeros is an empty table. */
struct symtab {
	enum alias_rule aliases;
	bool notes_aliases; /* in has_unrelated_alias */
	ARRAY(struct symbol) symbols;
	struct buffer names;
	ARRAY(struct symbol_run) runs;
	/* For symbol/namesakes.h. A local ELF symbol's tag counts from 1 in `source_files`, which holds names. */
	ARRAY(uint32_t) source_files;
	struct stem_index *stems;
};

struct symbol_match {
	struct str name; /* empty if there is none; it lasts until the next symbol is added */
	struct extent extent;
	uint16_t tag;
	bool has_unrelated_alias;
};

/* Copies the name. The result is valid until the next symbol is added. */
struct symbol *symtab_add(struct symtab *table, struct extent extent, struct str name);
/* For an ELF file's symbols: keeps the best of each set of aliases, and gives each symbol an end. */
void symtab_settle(struct symtab *table);
/* The last symbol of a kallsyms ends at UINT64_MAX. */
struct symbol_match symtab_find(struct symtab *table, uint64_t address);
/* The same as it lies in the table, or NULL. Valid until the next symbol is added. */
const struct symbol *symtab_symbol(struct symtab *table, uint64_t address);
/* For ALIAS_NEWEST: whether symbols with different names cover the address. Those with a tag do not count. */
bool symtab_has_several_names(struct symtab *table, uint64_t address);
/* Leaves it empty, with the same rule. */
void symtab_free(struct symtab *table);

static inline struct symbol_match symbol_moved(struct symbol_match match, uint64_t by)
{
	match.extent = (struct extent){ match.extent.start + by, match.extent.end + by };
	return match;
}

static inline const char *symtab_name(const struct symtab *table, const struct symbol *symbol)
{
	return table->names.data + symbol->name;
}

#endif
