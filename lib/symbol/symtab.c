#include "symbol/symtab.h"

#include "base/sort/sort.h"

#define PADDING_PREFIX "__pfx_"

/* Symbols that are searched as one: sorted if they have no sizes, else indexed. Each run is under half the last. */
struct symbol_run {
	size_t first, end;
	struct interval_index index;
	bool has_sought_overlaps;
	struct interval_index overlaps; /* where two of its symbols have different names */
};

/* Half of an x86 kernel's symbols are the name of the next with this before it, so the two share their text. */
static bool follows_its_padding(const struct buffer *names, struct str name)
{
	size_t len = strlen(PADDING_PREFIX) + name.len + 1;
	const char *last = names->len >= len ? names->data + names->len - len : NULL;

	return last && !memcmp(last, PADDING_PREFIX, strlen(PADDING_PREFIX)) && !last[len - 1] &&
	       str_equal((struct str){ last + strlen(PADDING_PREFIX), name.len }, name);
}

struct symbol *symtab_add(struct symtab *table, struct extent extent, struct str name)
{
	struct symbol *symbol = ARRAY_ADD(&table->symbols);

	if (table->aliases == ALIAS_NEWEST || !follows_its_padding(&table->names, name)) {
		buffer_add(&table->names, name.data, name.len);
		buffer_add(&table->names, "", 1);
	}
	*symbol = (struct symbol){ .extent = extent, .name = (uint32_t)(table->names.len - name.len - 1) };
	return symbol;
}

/* For ELF this is the choice that perf makes, so that both tools call a function the same. */
static bool is_better_alias(const struct symtab *table, const struct symbol *later, const struct symbol *earlier)
{
	const char *a = symtab_name(table, later), *b = symtab_name(table, earlier);

	if (table->aliases != ALIAS_NEWEST)
		return table->aliases == ALIAS_LAST && *a;
	if (later->rank != earlier->rank)
		return later->rank > earlier->rank;
	return strspn(a, "_") != strspn(b, "_") ? strspn(a, "_") < strspn(b, "_") : strlen(a) > strlen(b);
}

/* Stable. The part that comes sorted, which is most of a kallsyms, is not copied. */
static void sort_by_start(struct symbol *symbols, size_t count)
{
	size_t head = count > 0, tail;
	struct symbol *copy;
	struct keyed *order;

	while (head < count && symbols[head - 1].extent.start <= symbols[head].extent.start)
		head++;
	tail = count - head;
	copy = mem_resize(NULL, tail, sizeof *copy);
	order = mem_resize(NULL, tail, sizeof *order);
	for (size_t i = 0; i < tail; i++) {
		copy[i] = symbols[head + i];
		order[i] = (struct keyed){ .key = copy[i].extent.start, .item = (uint32_t)i };
	}
	sort_keyed(order, tail);
	while (tail)
		symbols[--count] = head && symbols[head - 1].extent.start > order[tail - 1].key
					   ? symbols[--head]
					   : copy[order[--tail].item];
	free(order);
	free(copy);
}

static struct str undecorated(const char *name)
{
	name += strspn(name, "_");
	name += strncmp(name, "GI_", strlen("GI_")) ? 0 : strlen("GI") + strspn(name + strlen("GI"), "_");
	return (struct str){ name, strcspn(name, ".@") };
}

/* Compilers give one function several names: foo and __foo, foo.localalias, or two that differ in C1 and C2. */
static bool are_related(const char *name, const char *other)
{
	struct str a = undecorated(name), b = undecorated(other);
	size_t differences = 0;

	if (a.len != b.len)
		return false;
	for (size_t i = 1; i < a.len; i++)
		differences += a.data[i] != b.data[i] ? 2U - (a.data[i - 1] == 'C' || a.data[i - 1] == 'D') : 0;
	return differences <= 1 && (!a.len || *a.data == *b.data);
}

static void merge_alias(const struct symtab *table, struct symbol *kept, const struct symbol *alias)
{
	bool is_unrelated =
		kept->has_unrelated_alias || (table->notes_aliases && !kept->lacks_size && !alias->lacks_size &&
					      !are_related(symtab_name(table, kept), symtab_name(table, alias)));

	if (is_better_alias(table, alias, kept))
		*kept = *alias;
	kept->has_unrelated_alias = is_unrelated;
}

/* Sorts the symbols from `first` on, and keeps one for each address. */
static void choose_aliases(struct symtab *table, size_t first)
{
	struct symbol *all = table->symbols.items;
	size_t kept = first;

	if (first < table->symbols.count)
		sort_by_start(all + first, table->symbols.count - first);
	for (size_t i = first; i < table->symbols.count; i++) {
		if (i == first || all[i].extent.start != all[kept - 1].extent.start)
			all[kept++] = all[i];
		else
			merge_alias(table, &all[kept - 1], &all[i]);
	}
	table->symbols.count = kept;
}

/* Takes apart the runs that are not over twice as long as all that follows them. Returns where the others end. */
static size_t drop_short_runs(struct symtab *table, size_t following)
{
	for (; table->runs.count; table->runs.count--) {
		struct symbol_run *run = &table->runs.items[table->runs.count - 1];

		if ((run->end - run->first) / 2 > following)
			return run->end;
		following += run->end - run->first;
		interval_index_free(&run->index);
		interval_index_free(&run->overlaps);
	}
	return 0;
}

void symtab_settle(struct symtab *table)
{
	struct symbol *all = table->symbols.items;
	uint64_t sized_end = 0;
	size_t kept = 0;

	drop_short_runs(table, table->symbols.count);
	choose_aliases(table, 0);
	for (size_t i = 0; i < table->symbols.count; i++) {
		/* A label inside a function is part of that function. */
		if (all[i].lacks_size && all[i].extent.start < sized_end)
			continue;
		if (all[i].lacks_size && i + 1 < table->symbols.count && all[i + 1].extent.start < all[i].extent.end)
			all[i].extent.end = all[i + 1].extent.start;
		if (!all[i].lacks_size && all[i].extent.end > sized_end)
			sized_end = all[i].extent.end;
		if (*symtab_name(table, &all[i]))
			all[kept++] = all[i];
	}
	table->symbols.count = kept;
}

static void add_run(struct symtab *table, size_t new_count)
{
	struct symbol_run run = { .first = drop_short_runs(table, new_count) };

	if (table->aliases == ALIAS_NEWEST)
		interval_index_build(&run.index, table->symbols.items + run.first, table->symbols.count - run.first,
				     sizeof(struct symbol));
	else
		choose_aliases(table, run.first);
	run.end = table->symbols.count;
	*ARRAY_ADD(&table->runs) = run;
}

static const struct symbol *find_newest(const struct symtab *table, uint64_t address)
{
	for (size_t i = table->runs.count; i--;) {
		uint32_t found = interval_index_find(&table->runs.items[i].index, address);

		if (found != NOT_COVERED)
			return &table->symbols.items[table->runs.items[i].first + found];
	}
	return NULL;
}

/* The last symbol that starts at or below the address. Lowers `end` to the start of the one after it. */
static const struct symbol *find_nearest(const struct symtab *table, uint64_t address, uint64_t *end)
{
	const struct symbol *all = table->symbols.items, *best = NULL;

	for (size_t i = 0; all && i < table->runs.count; i++) {
		const struct symbol_run *run = &table->runs.items[i];
		size_t above = run->first + COUNT_UP_TO(all + run->first, run->end - run->first, extent.start, address);

		if (above < run->end && all[above].extent.start < *end)
			*end = all[above].extent.start;
		if (above-- == run->first || (best && all[above].extent.start < best->extent.start))
			continue;
		if (!best || all[above].extent.start > best->extent.start || is_better_alias(table, &all[above], best))
			best = &all[above];
	}
	return best;
}

static const struct symbol *find(struct symtab *table, uint64_t address, uint64_t *end)
{
	size_t searchable = table->runs.count ? table->runs.items[table->runs.count - 1].end : 0;

	if (searchable < table->symbols.count)
		add_run(table, table->symbols.count - searchable);
	return table->aliases == ALIAS_NEWEST ? find_newest(table, address) : find_nearest(table, address, end);
}

const struct symbol *symtab_symbol(struct symtab *table, uint64_t address)
{
	return find(table, address, &(uint64_t){ UINT64_MAX });
}

struct symbol_match symtab_find(struct symtab *table, uint64_t address)
{
	bool has_sizes = table->aliases == ALIAS_NEWEST;
	uint64_t end = UINT64_MAX;
	const struct symbol *found = find(table, address, &end);

	if (!found)
		return (struct symbol_match){ .name = str_of("") };
	return (struct symbol_match){ str_of(symtab_name(table, found)),
				      { found->extent.start, has_sizes ? found->extent.end : end },
				      found->tag,
				      found->has_unrelated_alias };
}

static bool have_one_name(const struct symtab *table, const struct symbol *a, const struct symbol *b)
{
	return !strcmp(symtab_name(table, a), symtab_name(table, b));
}

/* Sweeps upwards, with the symbol that reaches farthest, and how far any of another name reaches. */
static void find_overlaps(const struct symtab *table, struct symbol_run *run)
{
	struct keyed *order = mem_resize(NULL, run->end - run->first, sizeof *order);
	const struct symbol *all = table->symbols.items, *farthest = NULL;
	ARRAY(struct extent) overlaps = { 0 };
	uint64_t others_end = 0;
	size_t count = 0;

	for (size_t i = run->first; i < run->end; i++)
		if (!all[i].tag)
			order[count++] = (struct keyed){ .key = all[i].extent.start, .item = (uint32_t)i };
	sort_keyed(order, count);
	for (size_t i = 0; i < count; i++) {
		const struct symbol *symbol = &all[order[i].item];
		struct extent overlap = symbol->extent;

		if (farthest && farthest->extent.end > overlap.start) {
			bool is_other = !have_one_name(table, symbol, farthest);
			uint64_t reach = is_other ? farthest->extent.end : others_end;

			overlap.end = reach < overlap.end ? reach : overlap.end;
			others_end = overlap.end > others_end ? overlap.end : others_end;
			if (overlap.start < overlap.end)
				*ARRAY_ADD(&overlaps) = overlap;
		}
		if (!farthest || symbol->extent.end > farthest->extent.end)
			farthest = symbol;
	}
	interval_index_build(&run->overlaps, overlaps.items, overlaps.count, sizeof *overlaps.items);
	run->has_sought_overlaps = true;
	free(overlaps.items);
	free(order);
}

bool symtab_has_several_names(struct symtab *table, uint64_t address)
{
	const struct symbol *seen = NULL;

	symtab_symbol(table, address);
	FOR_EACH (run, table->runs.items, table->runs.count) {
		uint32_t found = interval_index_find(&run->index, address);
		const struct symbol *symbol;

		if (found == NOT_COVERED)
			continue;
		symbol = &table->symbols.items[run->first + found];
		if (!run->has_sought_overlaps)
			find_overlaps(table, run);
		if (interval_index_find(&run->overlaps, address) != NOT_COVERED ||
		    (seen && !symbol->tag && !have_one_name(table, seen, symbol)))
			return true;
		seen = symbol->tag ? seen : symbol;
	}
	return false;
}

void symtab_free(struct symtab *table)
{
	drop_short_runs(table, table->symbols.count);
	free(table->stems);
	free(table->source_files.items);
	free(table->runs.items);
	free(table->symbols.items);
	free(table->names.data);
	*table = (struct symtab){ .aliases = table->aliases };
}
