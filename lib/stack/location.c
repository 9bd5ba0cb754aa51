#include "stack/location.h"

const struct interned *locations_name(struct locations *locations, struct span name)
{
	return name.len ? intern_add(&locations->names, name) : NULL;
}

struct location *locations_find(struct locations *locations, const struct interned *dso, const struct interned *sym,
				enum mode mode)
{
	const size_t key[] = { dso ? dso->number + 1 : 0, sym ? sym->number + 1 : 0, mode };
	struct interned *entry = intern_add(&locations->set, (struct span){ (const char *)key, sizeof key });

	if (!entry->value) {
		struct location *location = arena_alloc(&locations->set.arena, sizeof *location);

		*location = (struct location){ dso, sym, mode, (uint32_t)entry->number };
		*ARRAY_ADD(&locations->list) = entry->value = location;
	}
	return entry->value;
}

void locations_free(struct locations *locations)
{
	intern_free(&locations->names);
	intern_free(&locations->set);
	free(locations->list.items);
}

struct span base_name(struct span path)
{
	size_t start = path.len;

	while (start && path.data[start - 1] != '/')
		start--;
	return start < path.len ? span_from(path, start) : path;
}
