#include "stack/location.h"

#include "symbol/jitdump.h"
#include "symbol/mapped_file.h"

const struct interned *locations_name(struct locations *locations, struct str name)
{
	return name.len ? intern_add(&locations->names, name) : NULL;
}

const struct interned *locations_symbol(struct locations *locations, struct str name)
{
	struct interned *entry;

	if (!locations->demangles || !demangle_may_change(name, locations->form))
		return locations_name(locations, name);
	entry = intern_add(&locations->names, name);
	if (!locations->demangler)
		locations->demangler = demangler_new();
	if (!entry->value)
		entry->value =
			intern_add(&locations->names, demangle(locations->demangler, entry->text, locations->form));
	return entry->value;
}

struct str locations_join(struct locations *locations, struct str first, struct str second, struct str third)
{
	locations->joined.len = 0;
	buffer_add(&locations->joined, first.data, first.len);
	buffer_add(&locations->joined, second.data, second.len);
	buffer_add(&locations->joined, third.data, third.len);
	return buffer_str(&locations->joined);
}

/* The names are interned, so their addresses stand for them. */
static uint64_t hash_of(const struct location *l)
{
	uint64_t place = (uint64_t)l->line << 32 | l->inline_depth << 8 | l->mode << 1 | l->is_jit;

	return hash_u64((uintptr_t)l->dso + place) + hash_u64((uintptr_t)l->sym) * GOLDEN_RATIO +
	       (hash_u64((uintptr_t)l->file) ^ (uintptr_t)l->build_id) + (uintptr_t)l->defined_at * 3;
}

static bool are_alike(const struct location *a, const struct location *b)
{
	return a->dso == b->dso && a->sym == b->sym && a->file == b->file && a->build_id == b->build_id &&
	       a->defined_at == b->defined_at && a->line == b->line && a->inline_depth == b->inline_depth &&
	       a->mode == b->mode && a->is_jit == b->is_jit;
}

static const struct interned *join_srcline(struct locations *locations, const struct location *location)
{
	char digits[PUT_MAX];
	struct str line = str_between(digits, put_unsigned(digits, location->line));

	return locations_name(locations, locations_join(locations, location->file->text, str_of(":"), line));
}

const struct location *locations_intern(struct locations *locations, const struct location *wanted)
{
	uint64_t key = hash_of(wanted);
	struct location *location;

	/* Locations whose hashes collide take the keys that follow. */
	for (; (location = table_get(&locations->by_hash, key)); key++)
		if (are_alike(location, wanted))
			return location;
	location = arena_alloc(&locations->arena, sizeof *location);
	*location = *wanted;
	location->srcline = locations->joins_srclines && wanted->file ? join_srcline(locations, wanted) : NULL;
	location->number = (uint32_t)locations->list.count;
	table_put(&locations->by_hash, key, location);
	return *ARRAY_ADD(&locations->list) = location;
}

void locations_free(struct locations *locations)
{
	demangler_free(locations->demangler);
	intern_free(&locations->names);
	intern_free(&locations->tuples);
	table_free(&locations->by_hash);
	arena_free(&locations->arena);
	free(locations->list.items);
	free(locations->joined.data);
}

const struct interned *function_name(struct locations *locations, const struct location *location)
{
	struct str dso = location->dso ? location->dso->text : str_of("[unknown]");

	if (location->sym)
		return location->sym;
	if (!str_starts(dso, "["))
		dso = locations_join(locations, str_of("["), base_name(dso), str_of("]"));
	return locations_name(locations, dso);
}

bool is_jit_object_name(struct str dso)
{
	return str_starts(dso, "/tmp/perf-") || is_jitdump_path(dso) || is_injected_jit_file(dso);
}
