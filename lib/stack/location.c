#include "stack/location.h"

const struct interned *locations_name(struct locations *locations, struct span name)
{
	return name.len ? intern_add(&locations->names, name) : NULL;
}

static uint32_t number_of(const struct interned *name)
{
	return name ? (uint32_t)name->number + 1 : 0;
}

const struct location *locations_intern(struct locations *locations, struct location wanted)
{
	const uint32_t key[] = { number_of(wanted.dso),
				 number_of(wanted.sym),
				 number_of(wanted.file),
				 number_of(wanted.build_id),
				 wanted.line,
				 wanted.inline_depth,
				 wanted.mode,
				 wanted.is_jit };
	struct interned *entry = intern_add(&locations->set, (struct span){ (const char *)key, sizeof key });

	if (!entry->value) {
		wanted.number = (uint32_t)entry->number;
		entry->value = memcpy(arena_alloc(&locations->set.arena, sizeof wanted), &wanted, sizeof wanted);
		*ARRAY_ADD(&locations->list) = entry->value;
	}
	return entry->value;
}

const struct location *locations_find(struct locations *locations, const struct interned *dso,
				      const struct interned *sym, enum mode mode)
{
	return locations_intern(locations, (struct location){ .dso = dso, .sym = sym, .mode = mode });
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
