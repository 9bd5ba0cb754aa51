/* The unwind tables of one binary. Each is opened when the ones before it first fail to cover an address. */
#ifndef STACK_UNWIND_TABLES_H
#define STACK_UNWIND_TABLES_H

#include "stack/unwind/exidx.h"
#include "symbol/object_file.h"

enum { TABLE_EH_FRAME, TABLE_DEBUG_FRAME, CFI_TABLE_COUNT };

/* Set `binary`; the rest begins as zeros. Addresses are the ELF file's own. */
struct unwind_tables {
	struct binary *binary;
	struct cfi_table cfi[CFI_TABLE_COUNT];
	struct gopclntab go;
	bool has_sought_go;
};

/* They are freed with the file. */
struct unwind_tables *unwind_tables_of(struct object_file *file);
/* `is_exact` tells whether the table that gave the row is meant to hold at every instruction. */
enum cfi_result unwind_tables_row(struct unwind_tables *tables, uint64_t address, struct cfi_row *row, bool *is_exact);
/* The function that holds the address, as far as the tables know. */
bool unwind_tables_function(struct unwind_tables *tables, uint64_t address, struct extent *function);
/* A table without functions unless the binary is a Go program. */
const struct gopclntab *unwind_tables_go(struct unwind_tables *tables);
void unwind_tables_free(struct unwind_tables *tables);

#endif
