/* Code that a runtime made is named by the files that it writes, which may change while samples are read. */
#include <errno.h>

#include "stack/naming/lookup.h"

/* Above this, addresses are random enough to tell one process's code from another's. */
#define RANDOMIZED_ADDRESSES BIT(32)
#define REUSED "[reused]"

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

static void warn_of_no_file(struct naming *naming, const struct object *object, const struct watched_file *file)
{
	const char *symfs = naming->objects->search.symfs, *path = object->path->text.data;
	const char *cause = !file->paths.count	    ? "it was recorded on another host"
			    : file->error == ENOENT ? "the runtime that made this code left no such file here"
						    : open_failure(file->error);
	const char *advice = file->paths.count && file->error == ENOENT && object->kind == OBJECT_JIT_MAP
				     ? "; have it write one"
				     : "";

	if (!is_first_warning(object->path, WARNING_SYMBOLS))
		return;
	if (symfs)
		diag_warn(naming->objects->search.diag, "no symbols for %s: %s%s (tried %s%s)", path, cause, advice,
			  symfs, path);
	else
		diag_warn(naming->objects->search.diag,
			  "no symbols for %s: %s%s%s pass --symfs DIR with it under its path", path, cause, advice,
			  *advice ? ", or" : ";");
}

static void add_source(struct jit_sources *sources, struct object *file)
{
	for (size_t i = 0; i < COUNT_OF(sources->files) && sources->files[i] != file; i++) {
		if (!sources->files[i]) {
			sources->files[i] = file;
			return;
		}
	}
}

void look_up_in_jitdump(struct naming *naming, struct lookup *lookup)
{
	lookup->dumped =
		jitdumps_find(naming->objects, lookup->query->view, lookup->map, lookup->address, lookup->query->time);
	if (!lookup->dumped.own)
		return;
	lookup->symbol = lookup->dumped.match.symbol;
	lookup->table.table = NULL;
	lookup->is_jit |= lookup->symbol.name.len;
	lookup->jit.times = lookup->dumped.match.times;
	add_source(&lookup->jit, lookup->dumped.own);
	add_source(&lookup->jit, lookup->dumped.dump);
}

/* A forked child's own map comes first, and then those of its ancestors. NULL if only that of `owner` is left. */
static struct object *heirs_map(struct naming *naming, struct lookup *lookup, int64_t owner)
{
	struct view view = lookup->query->view;

	for (struct lineage heir; view.space && (heir = view_lineage(view)).pid && heir.pid != owner;
	     view = heir.inherited) {
		struct object *object = objects_jit_map(naming->objects, heir.pid);
		struct jit_map *map = map_of(naming, object, heir.pid, lookup->address);

		add_source(&lookup->jit, object);
		if (symtab_find(&map->symbols, lookup->address).name.len)
			return object;
	}
	return NULL;
}

static void mark_if_reused(struct naming *naming, struct lookup *lookup, struct object *object)
{
	if (!lookup->symbol.name.len || !symtab_has_several_names(&object->jit_map->symbols, lookup->address))
		return;
	lookup->symbol.name =
		locations_join(naming->objects->locations, lookup->symbol.name, str_of(" "), str_of(REUSED));
	if (is_first_warning(object->path, WARNING_REUSE))
		diag_warn(
			naming->objects->search.diag,
			"%s gives some addresses several names, and has no times to tell which ran; the last is shown, with " REUSED
			". For the right ones, have the runtime write a jitdump, and record with -k mono",
			object->name->text.data);
}

void look_up_in_jit_code(struct naming *naming, struct lookup *lookup, struct object *object)
{
	struct object *heirs = heirs_map(naming, lookup, lookup->map->pid);
	struct jit_map *map;
	const struct jit_map *stray;
	struct symbol_match in_map;

	object = heirs ? heirs : object;
	map = map_of(naming, object, lookup->map->pid, lookup->address);
	lookup->dso = object->name;
	add_source(&lookup->jit, object);
	look_up_in_jitdump(naming, lookup);
	stray = map->file.path || lookup->symbol.name.len ? NULL : stray_map(naming, lookup);
	if (stray) {
		watched_file_add_path(&map->file, mem_printf("%s", stray->file.path));
		map->file.seen_at = 0;
		update_map(naming, object);
	}
	in_map = symtab_find(&map->symbols, lookup->address);
	/* The two may spell a name differently. The dump's is needed only where the address was used again. */
	if (!lookup->symbol.name.len) {
		lookup->symbol = in_map;
		mark_if_reused(naming, lookup, object);
	} else if (in_map.name.len && in_map.extent.start == lookup->symbol.extent.start &&
		   !jitdump_find(&lookup->dumped.dump->jitdump->dump, lookup->address, JITDUMP_ANY_TIME).is_ambiguous &&
		   !symtab_has_several_names(&map->symbols, lookup->address)) {
		lookup->symbol = in_map;
	}
}

void warn_of_no_jit_files(struct naming *naming, const struct lookup *lookup, struct object *object)
{
	const struct object *dump = lookup->dumped.own;

	if (!object->jit_map->file.path && !(dump && dump->jitdump->file.path))
		warn_of_no_file(naming, dump ? dump : object, dump ? &dump->jitdump->file : &object->jit_map->file);
}

uint32_t jit_sources_version(const struct jit_sources *sources)
{
	uint32_t version = 0;

	for (size_t i = 0; i < COUNT_OF(sources->files) && sources->files[i]; i++)
		version += sources->files[i]->jit_version;
	return version;
}

bool jit_name_holds(struct naming *naming, const struct jit_sources *sources, uint64_t time)
{
	for (size_t i = 0; i < COUNT_OF(sources->files) && sources->files[i]; i++) {
		if (sources->files[i]->kind == OBJECT_JITDUMP)
			jitdumps_update(naming->objects, sources->files[i]);
		else
			update_map(naming, sources->files[i]);
	}
	return jit_sources_version(sources) == sources->version && time >= sources->times.start &&
	       (time < sources->times.end || sources->times.end == UINT64_MAX);
}
