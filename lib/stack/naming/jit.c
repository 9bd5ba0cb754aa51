/* Code that a runtime made is named by the files that it writes, which may change while samples are read. */
#include <errno.h>

#include "stack/naming/lookup.h"

/* Above this, addresses are random enough to tell one process's code from another's. */
#define RANDOMIZED_ADDRESSES BIT(32)

static void update_map(struct naming *naming, struct object *object)
{
	const struct symbol_search *search = &naming->objects->search;
	struct jit_map *map = object->jit_map;

	if (!map || !watched_file_is_due(&map->file, search->diag) || !jit_map_update(map, search))
		return;
	object->jit_version++;
	if (map->problem && is_first_warning(object->path, WARNING_BAD_LINES))
		diag_warn(search->diag, "%s %s", map->file.path, map->problem);
}

static struct jit_map *map_of(struct naming *naming, struct object *object, int64_t pid, uint64_t address)
{
	if (!object->jit_map) {
		object->jit_map = mem_zeroed(1, sizeof *object->jit_map);
		jit_map_locate(object->jit_map, &naming->objects->search, pid, address);
	}
	update_map(naming, object);
	return object->jit_map;
}

/*
 * A container's map is named by a pid that the recording does not know. Under --symfs it is the one map that names
 * this address and is not that of a recorded process with memory there.
 */
static const struct jit_map *stray_map(struct naming *naming, const struct lookup *lookup)
{
	const struct jit_map *stray = NULL;

	if (!naming->has_listed_jit_maps)
		naming->listed_count = jit_map_list(&naming->objects->search, naming->listed_pids, STRAY_JIT_MAPS_MAX);
	naming->has_listed_jit_maps = true;
	for (size_t i = 0; i < naming->listed_count && lookup->address >= RANDOMIZED_ADDRESSES; i++) {
		int64_t pid = naming->listed_pids[i];
		struct jit_map *map;

		if (view_find(maps_view(naming->maps, pid, NO_TIME), lookup->address))
			continue;
		map = map_of(naming, objects_jit_map(naming->objects, pid), pid, lookup->address);
		if (!symtab_find(&map->symbols, lookup->address).name.len)
			continue;
		if (stray)
			return NULL;
		stray = map;
	}
	return stray;
}

static void warn_of_no_map(struct naming *naming, const struct object *object)
{
	const struct watched_file *file = &object->jit_map->file;
	const char *symfs = naming->objects->search.symfs;
	char *advice = mem_printf("; have it write one%s (tried %s%s)",
				  symfs ? "" : ", or pass --symfs DIR with it under tmp/", symfs ? symfs : "",
				  object->path->text.data);

	if (!file->paths.count)
		warn_of_no_symbols(naming, object, "it was recorded on another host",
				   "; pass --symfs DIR with that file under tmp/");
	else if (file->error == ENOENT)
		warn_of_no_symbols(naming, object, "the runtime that made this code left no such file here", advice);
	else
		warn_of_no_symbols(naming, object, open_failure(file->error), strstr(advice, " (tried"));
	free(advice);
}

void look_up_in_jit_map(struct naming *naming, struct lookup *lookup, struct object *object)
{
	struct jit_map *map = map_of(naming, object, lookup->map->pid, lookup->address);
	const struct jit_map *stray = map->file.path ? NULL : stray_map(naming, lookup);

	if (stray) {
		watched_file_add_path(&map->file, mem_printf("%s", stray->file.path));
		map->file.seen_at = 0;
		update_map(naming, object);
	}
	lookup->jit_map = object;
	lookup->symbol = symtab_find(&map->symbols, lookup->address);
	if (!map->file.path && !(object->path->warnings & 1U << WARNING_SYMBOLS))
		warn_of_no_map(naming, object);
}

bool jit_name_holds(struct naming *naming, const struct named_address *named, uint64_t time)
{
	(void)time;
	update_map(naming, named->jit_map);
	return named->jit_version == named->jit_map->jit_version;
}
