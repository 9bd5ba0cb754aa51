#include "elf/elf.h"

#include <errno.h>

#include "elf/relocation.h"

#define HEADER_MAX 64
#define NOTES_MAX (64 * KIB)
#define NOTE_TABLES_MAX 64
#define SECTIONS_MAX (1024 * KIB)
#define SECTION_NAME_MAX 256
#define TAG_NEEDED 1
#define INDEX_RESERVED 0xff00
#define INDEX_ESCAPE 0xffff /* the number did not fit its field, and is elsewhere */

enum { IDENT_CLASS = 4, IDENT_DATA = 5, IDENT_SIZE = 16, CLASS_64 = 2, DATA_BIG = 2, TYPE_RELOCATABLE = 1 };

struct cursor elf_part(const struct elf *elf, uint64_t offset, uint64_t size)
{
	struct cursor image = cursor_over(elf->image.data, elf->image.len, elf->big);

	cursor_skip(&image, offset);
	return cursor_part(&image, size);
}

static void look_for_id(struct elf *elf, uint64_t offset, uint64_t size, size_t *tries)
{
	if (!elf->id.len && ++*tries <= NOTE_TABLES_MAX)
		elf->id = build_id_in_notes(elf_part(elf, offset, size_min(size, NOTES_MAX)));
}

static bool read_segments(struct elf *elf, uint64_t at, size_t entry_size, size_t count)
{
	struct cursor table = elf_part(elf, at, (uint64_t)entry_size * count);

	for (size_t tries = 0; table.left;) {
		struct cursor entry = cursor_part(&table, entry_size);
		uint32_t type = cursor_u32(&entry);
		uint64_t flags = elf->word == 8 ? cursor_u32(&entry) : 0, offset, address, size, memory_size;

		offset = cursor_uint(&entry, elf->word);
		address = cursor_uint(&entry, elf->word);
		cursor_skip(&entry, elf->word);
		size = cursor_uint(&entry, elf->word);
		memory_size = cursor_uint(&entry, elf->word);
		flags = elf->word == 8 ? flags : cursor_u32(&entry);
		*ARRAY_ADD(&elf->segments) =
			(struct elf_segment){ type, extent_of(offset, size), address, memory_size, flags & 1 };
		if (type == ELF_SEGMENT_NOTE)
			look_for_id(elf, offset, size, &tries);
	}
	return !table.failed;
}

static bool read_sections(struct elf *elf, uint64_t at, size_t entry_size, uint64_t count)
{
	struct cursor table = elf_part(elf, at, count <= SECTIONS_MAX ? entry_size * count : UINT64_MAX);

	elf->sections.count = 0;
	for (size_t tries = 0; table.left;) {
		struct cursor entry = cursor_part(&table, entry_size);
		struct elf_section *section = ARRAY_ADD(&elf->sections);

		*section = (struct elf_section){ .name = cursor_u32(&entry) };
		section->type = cursor_u32(&entry);
		section->flags = cursor_uint(&entry, elf->word);
		section->address = cursor_uint(&entry, elf->word);
		section->offset = cursor_uint(&entry, elf->word);
		section->size = cursor_uint(&entry, elf->word);
		section->link = cursor_u32(&entry);
		section->info = cursor_u32(&entry);
		section->alignment = cursor_uint(&entry, elf->word);
		if (entry.failed)
			cursor_fail(&table);
		else if (section->type == ELF_SECTION_NOTE)
			look_for_id(elf, section->offset, section->size, &tries);
	}
	return !table.failed;
}

static bool read_tables(struct elf *elf, struct cursor header)
{
	uint64_t segments_at, sections_at, section_count, names;
	size_t segment_size, segment_count, section_size;
	const struct elf_section *name_table;

	elf->is_relocatable = cursor_u16(&header) == TYPE_RELOCATABLE;
	elf->machine = cursor_u16(&header);
	cursor_skip(&header, 4); /* e_version */
	elf->entry = cursor_uint(&header, elf->word);
	segments_at = cursor_uint(&header, elf->word);
	sections_at = cursor_uint(&header, elf->word);
	cursor_skip(&header, 6); /* e_flags, e_ehsize */
	segment_size = cursor_u16(&header);
	segment_count = cursor_u16(&header);
	section_size = cursor_u16(&header);
	section_count = cursor_u16(&header);
	names = cursor_u16(&header);
	if (sections_at && !section_count && read_sections(elf, sections_at, section_size, 1) && elf->sections.count) {
		section_count = elf->sections.items[0].size;
		names = names == INDEX_ESCAPE ? elf->sections.items[0].link : names;
	}
	if (!read_sections(elf, sections_at, section_size, section_count))
		return false;
	name_table = elf_section_at(elf, names);
	elf->section_names = name_table ? elf_part(elf, name_table->offset, name_table->size) : elf_part(elf, 0, 0);
	if (elf->is_relocatable)
		elf_lay_out(elf);
	return !elf->section_names.failed && read_segments(elf, segments_at, segment_size, segment_count);
}

static bool read_image(struct elf *elf)
{
	const char *ident = elf->image.data;

	if (elf->image.len >= HEADER_MAX && str_starts(elf->image, "\177ELF")) {
		elf->word = ident[IDENT_CLASS] == CLASS_64 ? 8 : 4;
		elf->big = ident[IDENT_DATA] == DATA_BIG;
		if (read_tables(elf, elf_part(elf, IDENT_SIZE, HEADER_MAX - IDENT_SIZE)))
			return true;
	}
	elf_close(elf);
	errno = ENOEXEC;
	return false;
}

bool elf_open(struct elf *elf, int fd, uint64_t size)
{
	*elf = (struct elf){ .mapping = size ? mapping_open(fd, size) : NULL };
	if (elf->mapping)
		elf->image = elf->mapping->bytes;
	else if (size)
		mem_check_errno();
	return (elf->mapping || !size) && read_image(elf);
}

bool elf_open_image(struct elf *elf, struct buffer image)
{
	*elf = (struct elf){ .image = { image.data, image.len } };
	return read_image(elf);
}

void elf_close(struct elf *elf)
{
	if (!elf->mapping)
		free((void *)elf->image.data);
	mapping_close(elf->mapping);
	for (size_t i = 0; i < elf->sections.count; i++)
		free(elf->sections.items[i].copy.data);
	free(elf->sections.items);
	free(elf->segments.items);
	*elf = (struct elf){ 0 };
}

bool elf_address_of(const struct elf *elf, uint64_t offset, uint64_t *address)
{
	FOR_EACH (segment, elf->segments.items, elf->segments.count) {
		if (segment->type == ELF_SEGMENT_LOAD && extent_holds(segment->in_file, offset)) {
			*address = offset - segment->in_file.start + segment->address;
			return true;
		}
	}
	return false;
}

struct cursor elf_bytes_at(const struct elf *elf, uint64_t address)
{
	FOR_EACH (segment, elf->segments.items, elf->segments.count) {
		uint64_t offset = address - segment->address + segment->in_file.start;

		if (segment->type == ELF_SEGMENT_LOAD && extent_holds(segment->in_file, offset))
			return elf_part(elf, offset, segment->in_file.end - offset);
	}
	return elf_part(elf, UINT64_MAX, 0);
}

const struct elf_section *elf_section_at(const struct elf *elf, uint64_t index)
{
	return index && index < elf->sections.count ? &elf->sections.items[index] : NULL;
}

struct str elf_section_name(const struct elf *elf, const struct elf_section *section)
{
	return text_at(elf->section_names, section->name, SECTION_NAME_MAX);
}

bool elf_section_is(const struct elf *elf, const struct elf_section *section, const char *name)
{
	struct str own = elf_section_name(elf, section);

	return str_is(own, name) || (str_starts(own, ".zdebug_") && str_is(str_from(own, 2), name + 1));
}

const struct elf_section *elf_section_named(const struct elf *elf, const char *name)
{
	for (size_t i = 0; i < elf->sections.count; i++)
		if (elf_section_is(elf, &elf->sections.items[i], name))
			return &elf->sections.items[i];
	return NULL;
}

const struct elf_section *elf_section_of_type(const struct elf *elf, uint32_t type)
{
	for (size_t i = 0; i < elf->sections.count; i++)
		if (elf->sections.items[i].type == type)
			return &elf->sections.items[i];
	return NULL;
}

struct elf_symbol elf_next_symbol(const struct elf *elf, struct cursor *table)
{
	struct elf_symbol symbol = { .name = cursor_u32(table) };
	struct cursor middle;
	unsigned info;

	/* The two classes have the same fields in different orders. */
	if (elf->word == 8)
		middle = cursor_part(table, 4);
	symbol.value = cursor_uint(table, elf->word);
	symbol.size = cursor_uint(table, elf->word);
	if (elf->word != 8)
		middle = cursor_part(table, 4);
	info = cursor_u8(&middle);
	cursor_skip(&middle, 1);
	symbol.section = cursor_u16(&middle);
	symbol.type = info & 15;
	symbol.binding = info >> 4;
	if (elf->is_relocatable && symbol.section < size_min(INDEX_RESERVED, elf->sections.count))
		symbol.value += elf->sections.items[symbol.section].address;
	return symbol;
}

bool elf_needs_library(struct elf *elf, struct str file_name)
{
	const struct elf_section *section = elf_section_of_type(elf, ELF_SECTION_DYNAMIC);
	struct cursor names = elf_linked_bytes(elf, section);

	for (struct cursor entries = elf_section_bytes(elf, section); entries.left;) {
		uint64_t tag = cursor_uint(&entries, elf->word), value = cursor_uint(&entries, elf->word);
		struct str needed = text_at(names, value, file_name.len + 1);

		if (tag == TAG_NEEDED && needed.len && needed.len <= file_name.len &&
		    !memcmp(needed.data, file_name.data, needed.len) &&
		    (needed.len == file_name.len || file_name.data[needed.len] == '.'))
			return true;
	}
	return false;
}
