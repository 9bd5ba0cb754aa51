/*
 * The names of data. A recording may have no map of a program's data, and the map of .bss names no file. So the map of
 * its code tells where all of the file's image lies, and that is entered among the process's maps, where no address can
 * be.
 */
#include "stack/naming/lookup.h"

#define IMAGES_AT (0x5e00ULL << 48)
#define USER_SPACE_END BIT(57)

/* From an address in the file to the recorded one. The map's first page may hold the end of another segment. */
static bool find_shift(const struct elf *elf, const struct map *code, uint64_t *shift)
{
	uint64_t end = map_file_offset(code, code->extent.end);

	FOR_EACH (segment, elf->segments.items, elf->segments.count) {
		*shift = code->extent.start - code->pgoff + segment->in_file.start - segment->address;
		if (segment->type == ELF_SEGMENT_LOAD && segment->is_code && segment->in_file.start < end &&
		    segment->in_file.end > code->pgoff)
			return true;
	}
	return false;
}

/* The entry's `pgoff` is the address of the code. */
struct map image_entry_of(struct naming *naming, const struct map *code)
{
	const struct object_file *file = code->object->is_jit ? NULL : objects_file(naming->objects, code);
	struct extent image = { UINT64_MAX, 0 };
	struct map entry = *code;
	uint64_t shift;

	if (!file || !find_shift(&file->binary.file, code, &shift))
		return (struct map){ .object = NULL };
	FOR_EACH (segment, file->binary.file.segments.items, file->binary.file.segments.count) {
		struct extent part = extent_of(segment->address + shift, segment->memory_size);

		if (segment->type == ELF_SEGMENT_LOAD && part.end < USER_SPACE_END)
			image = (struct extent){ u64_min(image.start, part.start),
						 part.end > image.end ? part.end : image.end };
	}
	entry.extent = (struct extent){ IMAGES_AT + image.start, IMAGES_AT + image.end };
	entry.pgoff = code->extent.start;
	entry.is_executable = false;
	entry.object = image.end ? entry.object : NULL;
	return entry;
}

/* The map of the code of the file whose image holds the address; NULL if something else has been mapped there since. */
static const struct map *code_of_image(const struct address *address)
{
	const struct map *image =
		address->ip < USER_SPACE_END ? view_find(address->view, IMAGES_AT + address->ip) : NULL;
	const struct map *code = image ? view_find(address->view, image->pgoff) : NULL, *map = address->map;

	if (!code || code->object != image->object)
		return NULL;
	return map && map->since > code->since &&
			       (map->image != code->image ||
				(map->object->kind == OBJECT_FILE && map->object->path != code->object->path))
		       ? NULL
		       : code;
}

/* The anonymous map of .bss begins where the file's contents end. One that covers them came after an munmap(). */
static bool is_replaced(const struct elf *elf, const struct map *code, const struct map *map, uint64_t shift)
{
	if (!map || map->object->kind == OBJECT_FILE || map->since < code->since)
		return false;
	FOR_EACH (segment, elf->segments.items, elf->segments.count) {
		struct extent contents =
			extent_of(segment->address + shift, segment->in_file.end - segment->in_file.start);

		if (segment->type == ELF_SEGMENT_LOAD && contents.start < contents.end &&
		    contents.start < map->extent.end && map->extent.start < contents.end)
			return true;
	}
	return false;
}

struct named_address name_data(struct naming *naming, const struct address *address)
{
	struct locations *locations = naming->objects->locations;
	const struct map *code = address->mode == MODE_USER ? code_of_image(address) : NULL;
	struct object_file *file = code ? objects_file(naming->objects, code) : NULL;
	struct location location = { .dso = address->map ? address->map->object->name : NULL, .mode = address->mode };
	struct symbol_match symbol = { .name = str_of("") };
	struct named_address named = { .file_off = NO_FILE_OFFSET, .vaddr = NO_FILE_OFFSET };
	uint64_t shift;

	if (file && find_shift(&file->binary.file, code, &shift) &&
	    !is_replaced(&file->binary.file, code, address->map, shift)) {
		named.vaddr = address->ip - shift;
		symbol = symbol_moved(object_file_symbol(file, named.vaddr), shift);
		location.dso = code->object->name;
	} else if (address->mode == MODE_KERNEL && (symbol = kernel_variable_at(naming, address->ip)).name.len) {
		location.dso = locations_name(locations, str_of(KERNEL_NAME));
	}
	location.sym = locations_symbol(locations, symbol.name);
	named.location = locations_intern(locations, &location);
	named.off = address->ip - symbol.extent.start;
	return named;
}
