#include "tracefmt/symbols.h"

#include "base/table.h"

#define MEMO_COUNT 2048
/* A longer gap lies between sections, and what falls in it is no part of the symbol before. */
#define SYMBOL_SIZE_MAX (16 * MIB)
#define LAST_SYMBOL_SIZE (4 * KIB)

struct symbol_memo {
	uint64_t address;
	const struct symbol_entry *entry; /* NULL if there is none, as for address 0 */
	uint64_t size;
};

/* Modules list the assembler's marks for code and data, and its local labels, which the kernel never names. */
static bool is_label(struct span name)
{
	return span_starts(name, "$") || span_starts(name, ".L") || span_starts(name, "L0\1");
}

bool symbols_add(struct symbols *symbols, const struct kallsym *symbol)
{
	size_t count = symbols->entries.count;
	struct symbol_entry entry = { symbol->address, (uint32_t)symbols->names.len,
				      (uint16_t)size_min(symbol->name.len, UINT16_MAX),
				      (uint16_t)size_min(symbol->module.len, UINT16_MAX) };

	if (symbols->names.len + count * sizeof entry > SYMBOL_NAMES_LIMIT)
		return false;
	/* kptr_restrict shows every address as 0. */
	if (!entry.address || is_label(symbol->name))
		return true;
	if (symbols->in_order == count && (!count || symbols->entries.items[count - 1].address <= entry.address))
		symbols->in_order++;
	*ARRAY_ADD(&symbols->entries) = entry;
	buffer_add(&symbols->names, symbol->name.data, entry.name_len);
	buffer_add(&symbols->names, symbol->module.data, entry.module_len);
	free(symbols->memos);
	symbols->memos = NULL;
	return true;
}

static int compare_entries(const void *left, const void *right)
{
	const struct symbol_entry *a = left, *b = right;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return (a->text > b->text) - (a->text < b->text);
}

static void prepare(struct symbols *symbols)
{
	void (*load)(void *) = symbols->load;

	symbols->load = NULL;
	if (load)
		load(symbols->context);
	if (symbols->entries.count > symbols->in_order)
		qsort(symbols->entries.items + symbols->in_order, symbols->entries.count - symbols->in_order,
		      sizeof *symbols->entries.items, compare_entries);
	free(symbols->memos);
	symbols->memos = mem_zeroed(MEMO_COUNT, sizeof *symbols->memos);
}

static size_t first_above(const struct symbol_entry *entries, size_t low, size_t high, uint64_t address)
{
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (entries[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct symbol_memo search(const struct symbols *symbols, uint64_t address)
{
	const struct symbol_entry *entries = symbols->entries.items, *best = NULL;
	const size_t bounds[] = { 0, symbols->in_order, symbols->entries.count };
	uint64_t next = UINT64_MAX, size;

	for (size_t part = 0; part < 2; part++) {
		size_t low = bounds[part], high = bounds[part + 1], i = first_above(entries, low, high, address);

		if (i < high && entries[i].address < next)
			next = entries[i].address;
		if (i > low && (!best || entries[i - 1].address > best->address))
			best = &entries[first_above(entries, low, i, entries[i - 1].address - 1)];
	}
	if (!best)
		return (struct symbol_memo){ address, NULL, 0 };
	size = next - best->address > SYMBOL_SIZE_MAX ? LAST_SYMBOL_SIZE : next - best->address;
	return (struct symbol_memo){ address, address - best->address < size ? best : NULL, size };
}

bool symbols_find(struct symbols *symbols, uint64_t address, struct kernel_symbol *found)
{
	struct symbol_memo *memo;
	const char *name;

	if (UNLIKELY(!symbols->memos || symbols->load))
		prepare(symbols);
	memo = &symbols->memos[hash_u64(address) % MEMO_COUNT];
	if (memo->address != address)
		*memo = search(symbols, address);
	if (!memo->entry)
		return false;
	name = symbols->names.data + memo->entry->text;
	*found = (struct kernel_symbol){ { name, memo->entry->name_len },
					 { name + memo->entry->name_len, memo->entry->module_len },
					 address - memo->entry->address,
					 memo->size };
	return true;
}

void symbols_free(struct symbols *symbols)
{
	free(symbols->entries.items);
	free(symbols->names.data);
	free(symbols->memos);
	*symbols = (struct symbols){ 0 };
}
