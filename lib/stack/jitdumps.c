#include "stack/jitdumps.h"

void jitdumps_update(struct objects *objects, struct object *object)
{
	struct diag *diag = objects->search.diag;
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

static struct jitdump_match find_in(struct objects *objects, const struct map *entry, uint64_t address, uint64_t time)
{
	bool has_same_clock = objects->search.has_own_clock && objects->search.clock == CLOCK_MONOTONIC;
	struct object *dump = entry->object;
	struct jitdump_match match;

	if (!dump->jitdump)
		locate_dump(&objects->search, dump, entry->pid);
	jitdumps_update(objects, dump);
	match = jitdump_find(&dump->jitdump->dump, address, has_same_clock ? time : JITDUMP_ANY_TIME);
	if (match.is_ambiguous && is_first_warning(dump->path, WARNING_CLOCK))
		diag_warn(
			objects->search.diag,
			"%s puts several functions at one address, and its times are not the samples': record with -k mono",
			dump->name->text.data);
	return match;
}

/* What an ancestor compiled after the fork is not in the child. */
struct dumped_code jitdumps_find(struct objects *objects, struct view view, const struct map *map, uint64_t address,
				 uint64_t time)
{
	struct dumped_code code = { .match = { .symbol.name = str_of(""), .times.end = UINT64_MAX } };
	struct extent times = code.match.times;
	bool is_inherited = false;

	for (const struct map *entry;
	     (entry = jitdump_entry(objects, view)) && (!code.own || entry->image == map->image);) {
		struct lineage lineage = view_lineage(view);

		if (lineage.pid == entry->pid || !lineage.pid) {
			code.own = code.own ? code.own : entry->object;
			code.dump = entry->object;
			code.match = find_in(objects, entry, address, time);
			times = is_inherited ? times : code.match.times;
			if (code.match.symbol.name.len || code.match.is_ambiguous)
				break;
		}
		is_inherited |= lineage.fork && lineage.fork < time;
		time = lineage.fork && lineage.fork < time ? lineage.fork : time;
		view = lineage.inherited;
	}
	code.match.times = times;
	return code;
}
