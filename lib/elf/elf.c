#include "elf/elf.h"

#include <unistd.h>

#include "base/file.h"

#define HEADER_MAX 64
#define NOTES_MAX (64 * KIB)
#define NOTE_TABLES_MAX 64
#define SECTIONS_MAX (1024 * KIB)
#define INDEX_ESCAPE 0xffff /* the number did not fit its field, and is elsewhere */
/* Version 1, with a 32-bit pointer and count, and pairs of 32-bit offsets from the index itself. */
#define USUAL_UNWIND_INDEX "\x01\x1b\x03\x3b"

enum { SEGMENT_LOAD = 1, SEGMENT_NOTE = 4 };
enum { SECTION_IS_LOADED = 2, SECTION_IS_CODE = 4 };
enum { TYPE_LABEL = 0, TYPE_OBJECT = 1, TYPE_FUNCTION = 2, TYPE_INDIRECT_FUNCTION = 10 };
enum { BINDING_GLOBAL = 1, BINDING_WEAK = 2 };

static struct cursor read_part(const struct elf *elf, uint64_t offset, uint64_t size, struct buffer *to)
{
	char *room;

	if (offset > elf->size || size > elf->size - offset || size > SYMBOL_FILE_LIMIT)
		return (struct cursor){ .pos = (const uint8_t *)"", .failed = true };
	room = buffer_room(to, (size_t)size + 1);
	if (file_read_at(elf->fd, elf->base + offset, room, (size_t)size) != size)
		return (struct cursor){ .pos = (const uint8_t *)"", .failed = true };
	room[size] = '\0';
	to->len += (size_t)size + 1;
	return cursor_over(room, (size_t)size, elf->big);
}

struct cursor elf_read_section(const struct elf *elf, const struct section *section, struct buffer *to)
{
	return section && section->type != SECTION_NOBITS ? read_part(elf, section->offset, section->size, to)
							  : read_part(elf, 0, 0, to);
}

static void look_for_id(struct elf *elf, uint64_t offset, uint64_t size, size_t *tries)
{
	struct buffer notes = { 0 };

	if (!elf->id.len && ++*tries <= NOTE_TABLES_MAX)
		elf->id = build_id_in_notes(read_part(elf, offset, size_min(size, NOTES_MAX), &notes));
	free(notes.data);
}

static bool read_segments(struct elf *elf, uint64_t at, size_t entry_size, size_t count)
{
	struct buffer bytes = { 0 };
	struct cursor table = read_part(elf, at, (uint64_t)entry_size * count, &bytes);

	for (size_t tries = 0; table.left;) {
		struct cursor entry = cursor_part(&table, entry_size);
		uint64_t type = cursor_u32(&entry), offset, address, size;

		cursor_skip(&entry, elf->word - 4);
		offset = cursor_uint(&entry, elf->word);
		address = cursor_uint(&entry, elf->word);
		cursor_skip(&entry, elf->word);
		size = cursor_uint(&entry, elf->word);
		if (type == SEGMENT_LOAD)
			*ARRAY_ADD(&elf->segments) = (struct segment){ extent_of(offset, size), address };
		else if (type == SEGMENT_NOTE)
			look_for_id(elf, offset, size, &tries);
	}
	free(bytes.data);
	return !table.failed;
}

static bool read_sections(struct elf *elf, uint64_t at, size_t entry_size, uint64_t count)
{
	struct buffer bytes = { 0 };
	struct cursor table = read_part(elf, at, count <= SECTIONS_MAX ? entry_size * count : UINT64_MAX, &bytes);

	elf->sections.count = 0;
	for (size_t tries = 0; table.left;) {
		struct cursor entry = cursor_part(&table, entry_size);
		struct section *section = ARRAY_ADD(&elf->sections);

		section->name = cursor_u32(&entry);
		section->type = cursor_u32(&entry);
		section->flags = cursor_uint(&entry, elf->word);
		section->address = cursor_uint(&entry, elf->word);
		section->offset = cursor_uint(&entry, elf->word);
		section->size = cursor_uint(&entry, elf->word);
		section->link = cursor_u32(&entry);
		if (entry.failed)
			cursor_fail(&table);
		else if (section->type == SECTION_NOTE)
			look_for_id(elf, section->offset, section->size, &tries);
	}
	free(bytes.data);
	return !table.failed;
}

static bool read_tables(struct elf *elf, struct cursor header)
{
	uint64_t segments_at, sections_at, section_count, names;
	size_t segment_size, segment_count, section_size;

	cursor_skip(&header, 18);
	elf->machine = cursor_u16(&header);
	cursor_skip(&header, 4 + elf->word);
	segments_at = cursor_uint(&header, elf->word);
	sections_at = cursor_uint(&header, elf->word);
	cursor_skip(&header, 6);
	segment_size = cursor_u16(&header);
	segment_count = cursor_u16(&header);
	section_size = cursor_u16(&header);
	section_count = cursor_u16(&header);
	names = cursor_u16(&header);
	if (sections_at && !section_count && read_sections(elf, sections_at, section_size, 1) && elf->sections.count) {
		section_count = elf->sections.items[0].size;
		names = names == INDEX_ESCAPE ? elf->sections.items[0].link : names;
	}
	return read_sections(elf, sections_at, section_size, section_count) &&
	       read_segments(elf, segments_at, segment_size, segment_count) &&
	       !elf_read_section(elf, elf_section_at(elf, names), &elf->section_names).failed;
}

bool elf_open(struct elf *elf, int fd, uint64_t base, uint64_t size)
{
	uint8_t header[HEADER_MAX];

	*elf = (struct elf){ .fd = fd, .base = base, .size = size };
	if (file_read_at(fd, base, header, sizeof header) == sizeof header && !memcmp(header, "\177ELF", 4)) {
		elf->word = header[4] == 2 ? 8 : 4;
		elf->big = header[5] == 2;
		if (read_tables(elf, cursor_over(header, sizeof header, elf->big)))
			return true;
	}
	elf_close(elf);
	return false;
}

void elf_close(struct elf *elf)
{
	close(elf->fd);
	free(elf->sections.items);
	free(elf->segments.items);
	free(elf->section_names.data);
	*elf = (struct elf){ .fd = -1 };
}

const struct section *elf_section_at(const struct elf *elf, uint64_t index)
{
	return index && index < elf->sections.count ? &elf->sections.items[index] : NULL;
}

const struct section *elf_section_named(const struct elf *elf, const char *name)
{
	for (size_t i = 0; i < elf->sections.count; i++) {
		const struct section *section = &elf->sections.items[i];

		if (section->name < elf->section_names.len && !strcmp(elf->section_names.data + section->name, name))
			return section;
	}
	return NULL;
}

const struct section *elf_section_of_type(const struct elf *elf, uint32_t type)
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
	return symbol;
}

static bool names_a_location(const struct elf_symbol *symbol, const struct section *home, const char *name)
{
	if (!*name || !home || !(home->flags & SECTION_IS_LOADED))
		return false;
	/* Assemblers leave marks of their own: $x and $d on Arm and RISC-V, and .L for local labels. */
	if (symbol->type == TYPE_LABEL)
		return (home->flags & SECTION_IS_CODE) && *name != '$' && strncmp(name, ".L", 2);
	return symbol->type == TYPE_FUNCTION || symbol->type == TYPE_INDIRECT_FUNCTION || symbol->type == TYPE_OBJECT;
}

static void add_symbol(const struct elf *elf, struct elf_symbol from, struct symtab *table)
{
	const struct section *home = elf_section_at(elf, from.section);
	struct symbol *symbol;

	if (!names_a_location(&from, home, table->names.data + from.name))
		return;
	/* The lowest bit marks Thumb code. */
	if (elf->machine == ELF_ARM && from.type != TYPE_OBJECT)
		from.value &= ~BIT(0);
	symbol = ARRAY_ADD(&table->symbols);
	*symbol = (struct symbol){ .extent = extent_of(from.value, from.size), .name = from.name };
	symbol->rank =
		((from.size ? 8U : 4U) + (from.binding != BINDING_WEAK) + (from.binding == BINDING_GLOBAL)) & RANK_MAX;
	symbol->lacks_size = !from.size;
	if (!from.size)
		symbol->extent.end = (home->flags & SECTION_IS_CODE) ? extent_of(home->address, home->size).end : 0;
}

static bool add_table(const struct elf *elf, const struct section *section, struct symtab *table)
{
	size_t first_name = table->names.len;
	struct buffer bytes = { 0 };
	struct cursor names, symbols;

	if (!section)
		return true;
	names = elf_read_section(elf, elf_section_at(elf, section->link), &table->names);
	symbols = elf_read_section(elf, section, &bytes);
	while (symbols.left >= elf_symbol_size(elf)) {
		struct elf_symbol symbol = elf_next_symbol(elf, &symbols);

		if (symbol.name >= names.left)
			continue;
		symbol.name += (uint32_t)first_name;
		add_symbol(elf, symbol, table);
	}
	free(bytes.data);
	return !names.failed && !symbols.failed;
}

/* Adds a nameless symbol where each function begins, from the unwinder's index. False if there is none. */
static bool add_function_starts(const struct elf *elf, struct symtab *table)
{
	const struct section *section = elf_section_named(elf, ".eh_frame_hdr");
	struct buffer bytes = { 0 };
	struct cursor index = elf_read_section(elf, section, &bytes);
	bool is_usual = span_is(cursor_bytes(&index, 4), USUAL_UNWIND_INDEX) && cursor_skip(&index, 8);

	while (section && is_usual && index.left >= 8) {
		uint64_t start = section->address + (uint64_t)(int32_t)cursor_u32(&index);

		symtab_add(table, (struct extent){ start, start }, span_of(""))->lacks_size = true;
		cursor_skip(&index, 4);
	}
	free(bytes.data);
	return is_usual;
}

/* In a stripped file the next symbol may lie many functions on, so one without a size cannot reach that far. */
static void bound_exported_symbols(const struct elf *elf, struct symtab *table)
{
	bool is_tried = false, has_starts = false;

	for (size_t i = 0, count = table->symbols.count; i < count && !has_starts; i++) {
		if (!table->symbols.items[i].lacks_size || !table->symbols.items[i].extent.end)
			continue;
		has_starts = !is_tried && add_function_starts(elf, table);
		is_tried = true;
		if (!has_starts)
			table->symbols.items[i].extent.end = table->symbols.items[i].extent.start + 1;
	}
}

bool elf_add_symbols(const struct elf *elf, struct symtab *table)
{
	const struct section *all = elf_section_of_type(elf, SECTION_SYMTAB);

	if (!add_table(elf, all, table) || !add_table(elf, elf_section_of_type(elf, SECTION_DYNSYM), table))
		return false;
	if (!all)
		bound_exported_symbols(elf, table);
	return true;
}
