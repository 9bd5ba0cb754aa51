/*
 * Programs that put their code on large pages: anonymous memory with the same bytes takes the place of the file.
 * No record tells of an munmap(), so anonymous code over an older map of a file may also be a JIT's, in the place of a
 * library that was unloaded. It is taken for the file only if that cannot have been unloaded, or on large pages.
 */
#include "elf/elf.h"
#include "stack/objects.h"

#define LARGE_PAGE (2 * MIB)
#define LAYERS_MAX 4 /* a loader maps the memory, fills it, and changes its protection */

static bool is_file_code(const struct map *map)
{
	return map && map->object->kind == OBJECT_FILE && map->is_executable;
}

/* The kernel maps the program before any other file. */
static const struct map *program_of(struct view view, uint16_t image)
{
	const struct map *program = NULL;

	for (const struct map *map; (map = view_take_newest(&view)) && map->image == image;)
		if (map->object && map->object->kind == OBJECT_FILE)
			program = map;
	return program;
}

static bool stays_loaded(struct objects *objects, struct view view, const struct map *map)
{
	const struct map *program = program_of(view, map->image);
	struct object_file *file = program ? objects_file(objects, program) : NULL;

	return file && (program->object->path == map->object->path ||
			elf_needs_library(&file->binary.file, base_name(map->object->path->text)));
}

static const struct map *covered_map(struct objects *objects, struct view view, const struct map *anonymous,
				     uint64_t address)
{
	const struct map *map = anonymous;
	struct extent copy = anonymous->extent;

	for (size_t i = 0; i < LAYERS_MAX && map && map->object->kind != OBJECT_FILE; i++)
		map = view_find(view = view_before(view, map), address);
	if (!is_file_code(map) || map->image != anonymous->image)
		return NULL;
	if (!((copy.start | copy.end) % LARGE_PAGE) && copy.start >= map->extent.start && copy.end <= map->extent.end)
		return map;
	view = view_before(view, map);
	view.count++;
	return stays_loaded(objects, view, map) ? map : NULL;
}

/* Of a process that was already running, perf lists only what is left of the file's map: a piece on either side. */
static const struct map *surrounding_map(struct view view, const struct map *anonymous)
{
	const struct map *before = view_find(view, anonymous->extent.start - 1),
			 *after = view_find(view, anonymous->extent.end);

	if (!before || !after || before == after || before->object != after->object ||
	    (!is_file_code(before) && !is_file_code(after)) || before->extent.end != anonymous->extent.start ||
	    after->extent.start != anonymous->extent.end)
		return NULL;
	return before->extent.start - before->pgoff == after->extent.start - after->pgoff ? before : NULL;
}

const struct map *replaced_file_map(struct objects *objects, struct view view, const struct map *anonymous,
				    uint64_t address)
{
	const struct map *map = covered_map(objects, view, anonymous, address);
	const struct object_file *file;
	uint64_t in_file;

	map = map ? map : surrounding_map(view, anonymous);
	file = map ? objects_file(objects, map) : NULL;
	return file && elf_address_of(&file->binary.file, map_file_offset(map, address), &in_file) ? map : NULL;
}
