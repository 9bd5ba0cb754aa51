#include "symbol/namesakes.h"

#include "base/intern.h"
#include "base/put.h"

#define PEERS_MAX 4096 /* that are looked at for one symbol */
#define ANONYMOUS_NAMESPACE "_GLOBAL__N_"

/* The symbols by their stems. Each number is an index plus one, and 0 ends a chain. */
struct stem_index {
	size_t names_len, count, bucket_mask;
	uint32_t links[]; /* the next of each symbol, and then the first of each bucket */
};

/* The part of a name that overloads and clones share. */
struct stem {
	uint64_t hash;
	bool may_be_local; /* C++ also makes local clones of functions that all source files share */
};

static uint64_t add_to_hash(uint64_t hash, const char *text, size_t len)
{
	return hash * GOLDEN_RATIO + hash_bytes((struct str){ text, len });
}

/* Of a C++ name, the identifiers that it begins with. An L before one marks it as static. */
static struct stem stem_of(const char *name)
{
	struct stem stem = { 0, name[0] != '_' || (name[1] != 'Z' && name[1] != 'R') };
	const char *at = name + 2;

	if (stem.may_be_local || name[1] == 'R')
		return (struct stem){ add_to_hash(0, name, strlen(name)), stem.may_be_local };
	for (at += strspn(at, "ZNKVRO"); is_digit(at[*at == 'L']);) {
		char *identifier;
		size_t len = strtoul(at + (*at == 'L'), &identifier, 10);

		stem.may_be_local |=
			*at == 'L' || !strncmp(identifier, ANONYMOUS_NAMESPACE, strlen(ANONYMOUS_NAMESPACE));
		len = strnlen(identifier, len);
		stem.hash = add_to_hash(stem.hash, identifier, len);
		at = identifier + len;
	}
	/* What follows is no parameter, but says which operator or which instance of a template this is. */
	if (!stem.hash || *at == 'I' || (name[2] != 'L' && !is_digit(name[2]) && *at != 'E') || name[2] == 'Z')
		stem.hash = add_to_hash(stem.hash, at, strcspn(at, "."));
	stem.may_be_local |= strstr(at, ANONYMOUS_NAMESPACE) != NULL;
	return stem;
}

/* A kernel has 100,000 plain names, of which the length and the end tell enough. */
static uint32_t *bucket_of(struct stem_index *index, const char *name)
{
	size_t len = strlen(name);
	uint64_t hash = len >= 8 && name[1] != 'Z' ? load64(name + len - 8, false) + len : stem_of(name).hash;

	return &index->links[index->count + (hash_u64(hash) & index->bucket_mask)];
}

/* A table that keeps growing is indexed again only when it has doubled. */
static struct stem_index *index_of(struct symtab *table)
{
	size_t count = table->symbols.count, buckets = (size_t)1 << (64 - __builtin_clzll(count / 8 | 1));
	struct stem_index *index = table->stems;

	if (index && table->names.len / 2 < index->names_len)
		return index;
	free(index);
	index = table->stems = mem_zeroed(1, sizeof *index + (count + buckets) * sizeof *index->links);
	*index = (struct stem_index){ table->names.len, count, buckets - 1 };
	for (size_t i = count; i--;) {
		const char *name = symtab_name(table, &table->symbols.items[i]);
		uint32_t *bucket = *name ? bucket_of(index, name) : NULL;

		if (bucket) {
			index->links[i] = *bucket;
			*bucket = (uint32_t)i + 1;
		}
	}
	return index;
}

/* Empty if it is unknown, as after link-time optimization, which mixes the files. */
static struct str source_file_of(const struct symtab *table, const struct symbol *symbol)
{
	const char *name = symbol->tag && symbol->tag != UNKNOWN_SOURCE_FILE && symbol->tag <= table->source_files.count
				   ? table->names.data + table->source_files.items[symbol->tag - 1]
				   : "";

	return str_of(*name == '<' ? "" : name);
}

/* The number by which link-time optimization tells a static function from its namesakes; or empty. */
static struct str lto_suffix_of(const char *name)
{
	const char *gcc = strstr(name, ".lto_priv."), *clang = strstr(name, ".llvm.");
	const char *number = gcc ? gcc + strlen(".lto_priv.") : clang ? clang + strlen(".llvm.") : "";

	return (struct str){ number, strcspn(number, ".") };
}

static bool are_one_function(const struct symtab *table, const struct symbol *a, const struct symbol *b)
{
	const char *name = symtab_name(table, a), *other = symtab_name(table, b);

	return a == b || (strcmp(name, other) && str_equal(lto_suffix_of(name), lto_suffix_of(other)) &&
			  (a->tag == b->tag ||
			   (a->tag && b->tag && !source_file_of(table, a).len && !source_file_of(table, b).len)));
}

/* Goes along a chain to the next symbol that has this stem. `next` is the link to follow. */
static const struct symbol *next_peer(const struct symtab *table, uint64_t stem, uint32_t *next, size_t *steps)
{
	while (*next && *next <= table->symbols.count && ++*steps <= PEERS_MAX) {
		const struct symbol *peer = &table->symbols.items[*next - 1];

		*next = table->stems->links[*next - 1];
		if (stem_of(symtab_name(table, peer)).hash == stem)
			return peer;
	}
	return NULL;
}

struct str symtab_defined_at(struct symtab *table, struct symbol_match symbol, char *room)
{
	bool is_elf = table->aliases == ALIAS_NEWEST, has_namesake = false, file_tells = true, has_twin = false;
	const struct symbol *own = symtab_symbol(table, symbol.extent.start), *peer;
	struct stem stem = own ? stem_of(symtab_name(table, own)) : (struct stem){ 0 };
	uint64_t address = symbol.extent.start;
	size_t steps = 0;

	if (!own || !stem.may_be_local || (is_elf && !own->tag && !lto_suffix_of(symtab_name(table, own)).len))
		return str_of("");
	for (uint32_t next = *bucket_of(index_of(table), symtab_name(table, own));
	     (peer = next_peer(table, stem.hash, &next, &steps));) {
		if (are_one_function(table, own, peer)) {
			address = peer->extent.start < address ? peer->extent.start : address;
			continue;
		}
		has_namesake = true;
		file_tells &= !str_equal(source_file_of(table, own), source_file_of(table, peer));
		has_twin |= own->tag == peer->tag && !strcmp(symtab_name(table, own), symtab_name(table, peer));
	}
	if (!has_namesake || (file_tells && source_file_of(table, own).len))
		return has_namesake ? source_file_of(table, own) : str_of("");
	/* Without FILE symbols, nothing says whose clones the others are. */
	return str_between(room, put_hex(room, has_twin ? symbol.extent.start : address));
}
