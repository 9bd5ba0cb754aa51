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

static void update_dump(struct naming *naming, struct object *object)
{
	struct diag *diag = naming->objects->search.diag;
	struct watched_jitdump *watched = object->jitdump;
	int fd = watched && watched_file_is_due(&watched->file, diag) ? watched_file_open_changed(&watched->file, diag)
								      : -1;
	struct input in;

	if (fd < 0)
		return;
	input_from_fd(&in, fd, watched->file.path, diag);
	in.owns_fd = in.hides_progress = true;
	jitdump_read(&watched->dump, &in);
	input_close(&in);
	object->jit_version++;
	if (watched->dump.problem && is_first_warning(object->path, WARNING_BAD_LINES))
		diag_warn(diag, "%s: offset 0x%" PRIx64 ": %s; the rest of it is left out", watched->file.path,
			  watched->dump.read_to, watched->dump.problem);
}

static void locate_dump(const struct symbol_search *search, struct object *object, int64_t pid)
{
	static const char *const places[] = { "{root}" PROCESS_ROOT "{path}", "{root}{path}", "{symfs}/{path:base}" };
	struct path_parts parts = { .path = object->path->text.data, .pid = pid };

	object->jitdump = mem_zeroed(1, sizeof *object->jitdump);
	object->jitdump->file.inode = search->symfs ? 0 : object->identity.inode;
	for (size_t i = 0; i < COUNT_OF(places) && (search->symfs || !search_is_other_host(search)); i++)
		watched_file_add_path(&object->jitdump->file, search_path(search, places[i], &parts));
}

void look_up_in_jitdump(struct naming *naming, struct lookup *lookup)
{
	struct objects *objects = naming->objects;
	const struct map *map = objects->jitdumps.count ? view_find(lookup->query->view, JITDUMP_ADDRESS) : NULL;
	struct jitdump_match match;

	if (!map || map->object->kind != OBJECT_JITDUMP)
		return;
	if (!map->object->jitdump)
		locate_dump(&objects->search, map->object, map->pid);
	update_dump(naming, map->object);
	match = jitdump_find(&map->object->jitdump->dump, lookup->address,
			     objects->has_monotonic_times ? lookup->query->time : JITDUMP_ANY_TIME);
	lookup->symbol = match.symbol;
	lookup->is_jit |= match.symbol.name.len;
	lookup->jit =
		(struct jit_sources){ .dump = map->object, .version = map->object->jit_version, .times = match.times };
	if (match.is_ambiguous && is_first_warning(map->object->path, WARNING_CLOCK))
		diag_warn(
			objects->search.diag,
			"%s puts several functions at one address, and its times are not the samples': record with -k mono",
			map->object->name->text.data);
}

void look_up_in_jit_code(struct naming *naming, struct lookup *lookup, struct object *object)
{
	struct jit_map *map = map_of(naming, object, lookup->map->pid, lookup->address);
	const struct jit_map *stray;
	struct symbol_match in_map;
	struct object *dump;

	look_up_in_jitdump(naming, lookup);
	dump = lookup->jit.dump;
	stray = map->file.path || lookup->symbol.name.len ? NULL : stray_map(naming, lookup);
	if (stray) {
		watched_file_add_path(&map->file, mem_printf("%s", stray->file.path));
		map->file.seen_at = 0;
		update_map(naming, object);
	}
	lookup->jit.map = object;
	lookup->jit.version += object->jit_version;
	in_map = symtab_find(&map->symbols, lookup->address);
	/* The two may spell a name differently. The dump's is needed only where the address was used again. */
	if (!lookup->symbol.name.len ||
	    (in_map.name.len && in_map.extent.start == lookup->symbol.extent.start &&
	     !jitdump_find(&dump->jitdump->dump, lookup->address, JITDUMP_ANY_TIME).is_ambiguous))
		lookup->symbol = in_map;
	if (!map->file.path && !(dump && dump->jitdump->file.path))
		warn_of_no_file(naming, dump ? dump : object, dump ? &dump->jitdump->file : &map->file);
}

bool jit_name_holds(struct naming *naming, const struct jit_sources *sources, uint64_t time)
{
	uint32_t version = 0;

	if (sources->map) {
		update_map(naming, sources->map);
		version += sources->map->jit_version;
	}
	if (sources->dump) {
		update_dump(naming, sources->dump);
		version += sources->dump->jit_version;
	}
	return version == sources->version && time >= sources->times.start &&
	       (time < sources->times.end || sources->times.end == UINT64_MAX);
}
