#include "symbol/symtab.h"

#include "base/sort.h"

struct symbol *symtab_add(struct symtab *table, struct extent extent, struct span name)
{
	struct symbol *symbol = ARRAY_ADD(&table->symbols);

	*symbol = (struct symbol){ .extent = extent, .name = (uint32_t)table->names.len };
	buffer_add(&table->names, name.data, name.len);
	buffer_add(&table->names, "", 1);
	return symbol;
}

/* The choice that perf makes, so that both tools call a function the same. */
static bool is_better_alias(const struct symtab *table, const struct symbol *a, const struct symbol *b)
{
	const char *name_a = table->names.data + a->name, *name_b = table->names.data + b->name;
	size_t underscores_a, underscores_b;

	if (a->rank != b->rank)
		return a->rank > b->rank;
	underscores_a = strspn(name_a, "_");
	underscores_b = strspn(name_b, "_");
	if (underscores_a != underscores_b)
		return underscores_a < underscores_b;
	return strlen(name_a) > strlen(name_b);
}

void symtab_settle(struct symtab *table)
{
	size_t count = table->symbols.count, kept = 0;
	struct keyed *order = mem_resize(NULL, count, sizeof *order);
	struct symbol *all = table->symbols.items, *settled = mem_resize(NULL, count, sizeof *settled);
	uint64_t sized_end = 0;

	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ all[i].extent.start, (uint32_t)i };
	sort_keyed(order, count);
	for (size_t i = 0; i < count;) {
		struct symbol best = all[order[i].item];

		for (i++; i < count && order[i].key == best.extent.start; i++)
			if (is_better_alias(table, &all[order[i].item], &best))
				best = all[order[i].item];
		/* A label inside a function is part of that function. */
		if (best.lacks_size && best.extent.start < sized_end)
			continue;
		if (best.lacks_size && i < count && order[i].key < best.extent.end)
			best.extent.end = order[i].key;
		if (!best.lacks_size && best.extent.end > sized_end)
			sized_end = best.extent.end;
		if (table->names.data[best.name])
			settled[kept++] = best;
	}
	free(order);
	free(all);
	table->symbols.items = settled;
	table->symbols.count = kept;
	table->symbols.capacity = count;
	interval_index_free(&table->index);
}

struct span symtab_find(struct symtab *table, uint64_t address, uint64_t *off)
{
	uint32_t found;

	if (!table->index.starts)
		interval_index_build(&table->index, table->symbols.items, table->symbols.count, sizeof(struct symbol));
	found = interval_index_find(&table->index, address);
	if (found == NOT_COVERED)
		return span_of("");
	*off = address - table->symbols.items[found].extent.start;
	return span_of(table->names.data + table->symbols.items[found].name);
}

void symtab_free(struct symtab *table)
{
	free(table->symbols.items);
	free(table->names.data);
	interval_index_free(&table->index);
	*table = (struct symtab){ 0 };
}
