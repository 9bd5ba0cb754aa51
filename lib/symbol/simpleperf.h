/* The table that simpleperf puts in a recording for each file, with the symbols that were hit. */
#ifndef SYMBOL_SIMPLEPERF_H
#define SYMBOL_SIMPLEPERF_H

#include "records/perf_kinds.h"
#include "symbol/symtab.h"

/* All zeros is an empty one. */
struct simpleperf_table {
	struct symtab symbols;
	bool is_described; /* by a DSO record, which gives the rest */
	uint64_t type, min_vaddr, min_vaddr_offset;
};

/* Takes a DSO or SYMBOL record. */
void simpleperf_table_note(struct simpleperf_table *table, const struct record *record);
/* An address in a map of the file, as the table counts it. The table must have symbols. */
uint64_t simpleperf_address(const struct simpleperf_table *table, struct extent mapped, uint64_t pgoff,
			    uint64_t address);

#endif
