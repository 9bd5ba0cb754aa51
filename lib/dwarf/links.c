#include "dwarf/links.h"

#include <unistd.h>

#include "base/file.h"

/* The kinds of a package's columns (DWARF 5, section 7.3.5.3). In the earlier GNU form, 8 is for macros. */
enum { SECT_INFO = 1, SECT_ABBREV = 3, SECT_STR_OFFSETS = 6, SECT_RNGLISTS = 8 };

struct package_index {
	size_t column_count, slot_count;
	struct cursor ids, rows, kinds, offsets, sizes;
};

struct link_search {
	struct dwarf_reader *reader;
	struct dwarf_link link;
	size_t next;
	struct dwarf_file *found; /* the last file that link_next() opened */
};

static bool open_elf(struct elf *elf, const char *path)
{
	uint64_t size;
	int fd = file_open_regular(path, &size);
	bool is_open = fd >= 0 && elf_open(elf, fd, size);

	if (fd >= 0)
		close(fd);
	return is_open;
}

/* Opens the next candidate that is an ELF file. False when none is left. */
static bool link_next(struct link_search *search)
{
	struct dwarf_reader *reader = search->reader;
	struct elf elf;
	char *path;

	while ((path = reader->options.candidate(reader->options.context, &search->link, search->next++)) &&
	       !open_elf(&elf, path))
		free(path);
	if (!path)
		return false;
	search->found = dwarf_file_new(reader, memcpy(arena_alloc(&reader->arena, sizeof elf), &elf, sizeof elf));
	search->found->path = arena_copy(&reader->arena, str_of(path)).data;
	search->found->is_split = search->link.kind != DWARF_SUPPLEMENT;
	*ARRAY_ADD(&reader->linked) = search->found->elf;
	free(path);
	return true;
}

/* Says that a file was not found, or that the ones found do not match. */
static void link_complain(const struct link_search *search)
{
	if (search->found)
		dwarf_complain(search->reader, "%s is from another build", search->found->path);
	else
		dwarf_complain(search->reader, "%s, which holds part of it, was not found", search->link.name);
}

/* DWARF 5, section 7.3.6. The two files hold the same checksum. */
static struct build_id read_debug_sup(struct elf *elf, struct str *name)
{
	struct cursor c = elf_named_bytes(elf, ".debug_sup");

	cursor_skip(&c, 3); /* version, is_supplementary */
	*name = cursor_string(&c);
	return build_id_of(cursor_bytes(&c, cursor_uleb(&c)));
}

static struct dwarf_file *open_supplement(struct dwarf_file *file)
{
	const struct elf_section *gnu_link = elf_section_named(file->elf, ".gnu_debugaltlink");
	struct link_search search = { .reader = file->reader, .link = { .kind = DWARF_SUPPLEMENT, .directory = "" } };
	struct cursor c = elf_section_bytes(file->elf, gnu_link);
	struct str name = cursor_string(&c);

	search.link.id = gnu_link ? build_id_of(bytes_of(c)) : read_debug_sup(file->elf, &name);
	/* A supplement has none of its own. */
	if (!name.len || file->path) {
		dwarf_complain(file->reader, "it refers to a supplementary file, but names none");
		return NULL;
	}
	search.link.name = arena_copy(&file->reader->arena, name).data;
	while (link_next(&search)) {
		struct build_id id = gnu_link ? search.found->elf->id : read_debug_sup(search.found->elf, &name);

		if (build_id_equal(&id, &search.link.id))
			return search.found;
	}
	link_complain(&search);
	return NULL;
}

struct dwarf_file *link_supplement(struct dwarf_file *file)
{
	if (!file->supplement.is_sought)
		file->supplement = (struct linked_file){ true, open_supplement(file) };
	return file->supplement.file;
}

static struct dwarf_unit *unit_with_id(struct dwarf_file *file, uint64_t id)
{
	uint64_t offset = 0;

	if (!dwarf_section(file, DEBUG_INFO, 0).left)
		return NULL;
	do {
		struct dwarf_unit *unit = unit_at(file, offset);

		if (unit && !unit->is_type_unit && unit->dwo_id == id)
			return unit;
	} while ((offset = unit_after(file, offset)));
	return NULL;
}

/* With -fdebug-types-section each type has a .debug_info.dwo of its own, and the one with the code comes last. */
static struct dwarf_unit *find_in_dwo(struct dwarf_file *dwo, uint64_t id)
{
	struct dwarf_unit *unit = NULL;

	for (size_t i = dwo->elf->sections.count; !unit && i--;) {
		if (!elf_section_is(dwo->elf, &dwo->elf->sections.items[i], ".debug_info.dwo"))
			continue;
		table_free(&dwo->units);
		dwarf_file_load(dwo, DEBUG_INFO, &dwo->elf->sections.items[i]);
		unit = unit_with_id(dwo, id);
	}
	return unit;
}

static bool read_package_index(struct dwarf_file *package, struct package_index *index)
{
	struct cursor c = dwarf_section(package, DEBUG_CU_INDEX, 4); /* past the version */
	uint64_t unit_count;

	index->column_count = cursor_count(&c, cursor_u32(&c), 4);
	unit_count = cursor_count(&c, cursor_u32(&c), 8);
	index->slot_count = cursor_count(&c, cursor_u32(&c), 12);
	index->ids = cursor_part(&c, index->slot_count * 8);
	index->rows = cursor_part(&c, index->slot_count * 4);
	index->kinds = cursor_part(&c, index->column_count * 4);
	index->offsets = cursor_part(&c, unit_count * index->column_count * 4);
	index->sizes = cursor_part(&c, index->offsets.left);
	if (c.failed)
		dwarf_damage(package, DEBUG_CU_INDEX, 0, "the index is cut short");
	return !c.failed;
}

/* From 1; 0 if the package lacks the unit. */
static uint64_t row_of(const struct package_index *index, uint64_t id)
{
	uint64_t mask = index->slot_count - 1, slot = id & mask;

	for (size_t tries = 0; tries < index->slot_count; tries++) {
		uint64_t row = number_at(index->rows, slot, 4);

		if (!row || number_at(index->ids, slot, 8) == id)
			return row;
		slot = (slot + (id >> 32 | 1)) & mask;
	}
	return 0;
}

static struct cursor contribution(const struct package_index *index, uint64_t row, unsigned kind, struct cursor whole)
{
	for (size_t column = 0; column < index->column_count; column++) {
		uint64_t cell = (row - 1) * index->column_count + column;

		if (number_at(index->kinds, column, 4) == kind) {
			cursor_skip(&whole, number_at(index->offsets, cell, 4));
			return cursor_part(&whole, number_at(index->sizes, cell, 4));
		}
	}
	return cursor_part(&whole, 0);
}

/* A unit's parts of the package's sections make up the .dwo file that it came from. */
static struct dwarf_unit *find_in_package(struct dwarf_file *package, uint64_t id)
{
	static const struct {
		unsigned kind;
		enum debug_section section;
	} parts[] = { { SECT_INFO, DEBUG_INFO },
		      { SECT_ABBREV, DEBUG_ABBREV },
		      { SECT_STR_OFFSETS, DEBUG_STR_OFFSETS },
		      { SECT_RNGLISTS, DEBUG_RNGLISTS } };
	struct package_index index;
	uint64_t row = read_package_index(package, &index) ? row_of(&index, id) : 0;
	struct dwarf_file *dwo;

	if (!row)
		return NULL;
	dwo = dwarf_file_new(package->reader, package->elf);
	dwo->path = package->path;
	dwo->is_split = true;
	dwo->sections[DEBUG_STR] = dwarf_section(package, DEBUG_STR, 0);
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		dwo->sections[parts[i].section] =
			contribution(&index, row, parts[i].kind, dwarf_section(package, parts[i].section, 0));
	return unit_with_id(dwo, id);
}

/* A package has no id of its own. The right one is the first that has a unit which is asked for. */
static struct dwarf_unit *find_packaged(const struct dwarf_unit *skeleton)
{
	struct link_search search = { .reader = skeleton->file->reader,
				      .link = { .kind = DWARF_DWP, .name = "", .directory = "" } };
	struct linked_file *package = &skeleton->file->package;
	struct dwarf_unit *unit = NULL;

	if (package->is_sought)
		return package->file ? find_in_package(package->file, skeleton->dwo_id) : NULL;
	package->is_sought = true;
	while (!unit && link_next(&search)) {
		if (!dwarf_section(search.found, DEBUG_CU_INDEX, 0).left)
			continue;
		package->file = search.found;
		unit = find_in_package(package->file, skeleton->dwo_id);
	}
	return unit;
}

static const char *string_of(const struct dwarf_unit *unit, struct dwarf_value value)
{
	return intern_add(&unit->file->reader->paths, value_string(unit, value))->text.data;
}

static struct dwarf_unit *find_split_unit(const struct dwarf_unit *skeleton)
{
	struct link_search search = { .reader = skeleton->file->reader,
				      .link = { .kind = DWARF_DWO,
						.name = string_of(skeleton, skeleton->dwo_name),
						.directory = string_of(skeleton, skeleton->directory) } };
	struct dwarf_unit *unit = find_packaged(skeleton);

	search.found = skeleton->file->package.file;
	while (!unit && link_next(&search))
		unit = find_in_dwo(search.found, skeleton->dwo_id);
	if (!unit)
		link_complain(&search);
	return unit;
}

struct dwarf_unit *split_unit_of(struct dwarf_unit *unit)
{
	if (!unit->split) {
		struct dwarf_unit *split = unit->dwo_name.kind ? find_split_unit(unit) : NULL;

		if (split) {
			split->skeleton = unit;
			split->base_address = unit->base_address;
		}
		unit->split = split ? split : unit;
	}
	return unit->split;
}
