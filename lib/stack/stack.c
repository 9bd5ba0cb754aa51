#include "stack/stack.h"

const struct interned *places_name(struct places *places, struct span name)
{
	return name.len ? intern_add(&places->names, name) : NULL;
}

struct place *places_find(struct places *places, const struct interned *dso, const struct interned *sym, enum mode mode)
{
	const size_t key[] = { dso ? dso->number + 1 : 0, sym ? sym->number + 1 : 0, mode };
	struct interned *entry = intern_add(&places->set, (struct span){ (const char *)key, sizeof key });

	if (!entry->value) {
		struct place *place = arena_alloc(&places->set.arena, sizeof *place);

		*place = (struct place){ .dso = dso, .sym = sym, .mode = mode };
		entry->value = place;
	}
	return entry->value;
}

void places_free(struct places *places)
{
	intern_free(&places->names);
	intern_free(&places->set);
}

struct span base_name(struct span path)
{
	size_t start = path.len;

	while (start && path.data[start - 1] != '/')
		start--;
	return start < path.len ? span_from(path, start) : path;
}

struct span sample_comm(const struct sample *sample, char *room)
{
	if (sample->comm)
		return sample->comm->text;
	return (struct span){ room, (size_t)(put_signed(PUT_LITERAL(room, ":"), sample->tid) - room) };
}
