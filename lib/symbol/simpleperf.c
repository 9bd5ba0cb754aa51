#include "symbol/simpleperf.h"

#define NO_VADDR_OFFSET UINT64_MAX /* in old recordings */

void simpleperf_table_note(struct simpleperf_table *table, const struct record *r)
{
	if (perf_kind_of(r) == KIND_DSO) {
		table->is_described = true;
		table->type = record_number(r, DSO_TYPE, DSO_ELF);
		table->min_vaddr = record_number(r, DSO_MIN_VADDR, 0);
		table->min_vaddr_offset = record_number(r, DSO_MIN_VADDR_OFFSET, NO_VADDR_OFFSET);
	} else if (table->symbols.names.len < SYMBOL_FILE_LIMIT) {
		symtab_add(&table->symbols,
			   extent_of(record_number(r, SYMBOL_ADDR, 0), record_number(r, SYMBOL_LEN, 0)),
			   record_str(r, SYMBOL_SYM));
	}
}

uint64_t simpleperf_address(const struct simpleperf_table *table, struct extent mapped, uint64_t pgoff,
			    uint64_t address)
{
	uint64_t in_map = address - mapped.start, type = table->is_described ? table->type : DSO_SYMBOL_MAP;
	bool has_offset = table->min_vaddr_offset != NO_VADDR_OFFSET;

	if (type == DSO_DEX)
		return in_map + pgoff;
	if (type == DSO_ELF)
		return in_map + table->min_vaddr + (has_offset ? pgoff - table->min_vaddr_offset : 0);
	if (type == DSO_MODULE && has_offset && !extent_holds(mapped, table->symbols.symbols.items[0].extent.start))
		return in_map - table->min_vaddr_offset + table->min_vaddr;
	return address;
}
