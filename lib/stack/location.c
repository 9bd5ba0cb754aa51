#include "stack/location.h"

const struct interned *locations_name(struct locations *locations, struct span name)
{
	return name.len ? intern_add(&locations->names, name) : NULL;
}

const struct interned *locations_symbol(struct locations *locations, struct span name)
{
	struct interned *entry;

	if (!looks_mangled(name))
		return locations_name(locations, name);
	entry = intern_add(&locations->names, name);
	if (!locations->demangles) {
		locations->has_mangled_names = true;
		return entry;
	}
	if (!locations->demangler)
		locations->demangler = demangler_new();
	if (!entry->value)
		entry->value =
			intern_add(&locations->names, demangle(locations->demangler, entry->text, locations->form));
	return entry->value;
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

void locations_free(struct locations *locations)
{
	demangler_free(locations->demangler);
	intern_free(&locations->names);
	intern_free(&locations->set);
	free(locations->list.items);
}
