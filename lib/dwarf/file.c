#include "dwarf/file.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "dwarf/abbreviations.h"

#define STEPS_PER_BYTE 8
#define ITEMS_MAX 4194304
#define RESIDENT_MAX (48 * MIB)
#define FAULT_SIZE (64 * KIB) /* Linux maps this much around a page that is read */
#define PROBLEM_MAX 1024

static const struct {
	const char *plain, *split;
} section_names[DEBUG_SECTION_COUNT] = {
	[DEBUG_INFO] = { ".debug_info", ".debug_info.dwo" },
	[DEBUG_ABBREV] = { ".debug_abbrev", ".debug_abbrev.dwo" },
	[DEBUG_STR] = { ".debug_str", ".debug_str.dwo" },
	[DEBUG_STR_OFFSETS] = { ".debug_str_offsets", ".debug_str_offsets.dwo" },
	[DEBUG_RNGLISTS] = { ".debug_rnglists", ".debug_rnglists.dwo" },
	[DEBUG_RANGES] = { ".debug_ranges", NULL },
	[DEBUG_ADDR] = { ".debug_addr", NULL },
	[DEBUG_ARANGES] = { ".debug_aranges", NULL },
	[DEBUG_LINE] = { ".debug_line", NULL },
	[DEBUG_LINE_STR] = { ".debug_line_str", NULL },
	[DEBUG_CU_INDEX] = { ".debug_cu_index", NULL },
};

static const char *name_of(const struct dwarf_file *file, enum debug_section section)
{
	return file->is_split && section_names[section].split ? section_names[section].split
							      : section_names[section].plain;
}

struct dwarf_file *dwarf_file_new(struct dwarf_reader *reader, struct elf *elf)
{
	struct dwarf_file *file = arena_alloc(&reader->arena, sizeof *file);

	file->reader = reader;
	file->elf = elf;
	return *ARRAY_ADD(&reader->files) = file;
}

void dwarf_reader_free(struct dwarf_reader *reader)
{
	FOR_EACH (file, reader->files.items, reader->files.count) {
		abbreviations_free(*file);
		table_free(&(*file)->units);
		table_free(&(*file)->line_tables);
		free((*file)->unit_ends.items);
	}
	for (size_t i = 0; i < reader->linked.count; i++)
		elf_close(reader->linked.items[i]);
	for (size_t i = 0; i < reader->indexes.count; i++)
		interval_index_free(&reader->indexes.items[i]);
	free(reader->files.items);
	free(reader->linked.items);
	free(reader->indexes.items);
	intern_free(&reader->paths);
	intern_free(&reader->function_names);
	arena_free(&reader->arena);
}

void *dwarf_keep(struct dwarf_reader *reader, void *items, size_t size)
{
	void *kept = arena_alloc(&reader->arena, size);

	if (size)
		memcpy(kept, items, size);
	free(items);
	return kept;
}

void dwarf_file_load(struct dwarf_file *file, enum debug_section section, const struct elf_section *from)
{
	file->sections[section] = elf_section_bytes(file->elf, from);
	file->reader->allowance += (uint64_t)file->sections[section].left * STEPS_PER_BYTE;
	if (from && from->problem)
		dwarf_complain(file->reader, "%s%s%s cannot be read: %s", name_of(file, section),
			       file->path ? " of " : "", file->path ? file->path : "", from->problem);
}

struct cursor dwarf_section(struct dwarf_file *file, enum debug_section section, uint64_t offset)
{
	if (!file->sections[section].pos)
		dwarf_file_load(file, section, elf_section_named(file->elf, name_of(file, section)));
	return from_offset(file->sections[section], offset);
}

void dwarf_complain(struct dwarf_reader *reader, const char *format, ...)
{
	va_list args;

	if (reader->problem)
		return;
	reader->problem = arena_alloc(&reader->arena, PROBLEM_MAX);
	va_start(args, format);
	vsnprintf(reader->problem, PROBLEM_MAX, format, args);
	va_end(args);
}

void dwarf_damage(struct dwarf_file *file, enum debug_section section, uint64_t offset, const char *what)
{
	dwarf_complain(file->reader, "%s%s%s, offset 0x%" PRIx64 ": %s", name_of(file, section),
		       file->path ? " of " : "", file->path ? file->path : "", offset, what);
}

bool dwarf_has_room(struct dwarf_reader *reader, size_t count)
{
	if (count >= ITEMS_MAX)
		dwarf_complain(reader, "a list of units, functions, ranges or files is past the limit of %d",
			       ITEMS_MAX);
	return count < ITEMS_MAX;
}

bool dwarf_spend(struct dwarf_reader *reader, uint64_t steps)
{
	if (steps > reader->allowance) {
		reader->allowance = 0;
		dwarf_complain(reader, "its tables overlap, and would be read over %d times", STEPS_PER_BYTE);
		return false;
	}
	reader->allowance -= steps;
	return true;
}

void dwarf_touch(struct dwarf_reader *reader, size_t size)
{
	const struct elf *own = reader->files.items[0]->elf;

	/* A few huge units must not evict each other at every turn. */
	reader->touched += FAULT_SIZE + size_min(size, RESIDENT_MAX / 16);
	if (reader->touched < RESIDENT_MAX)
		return;
	mapping_release(own->mapping, own->image);
	for (size_t i = 0; i < reader->linked.count; i++)
		mapping_release(reader->linked.items[i]->mapping, reader->linked.items[i]->image);
	reader->touched = 0;
	reader->releases++;
}

/* A separate debug file keeps the headers of the code's sections. */
struct extent dwarf_code_of(const struct elf *elf)
{
	struct extent code = { UINT64_MAX, 0 };

	FOR_EACH (section, elf->sections.items, elf->sections.count) {
		struct extent extent = extent_of(section->address, section->size);

		if (!(section->flags & ELF_SECTION_IS_CODE) || !(section->flags & ELF_SECTION_IS_LOADED) ||
		    !section->size)
			continue;
		code.start = extent.start < code.start ? extent.start : code.start;
		code.end = extent.end > code.end ? extent.end : code.end;
	}
	return code;
}
