#include "dwarf/units.h"

#include "base/sort/sort.h"
#include "dwarf/entries.h"

enum { UNIT_COMPILE = 1, UNIT_TYPE, UNIT_PARTIAL, UNIT_SKELETON, UNIT_SPLIT_COMPILE, UNIT_SPLIT_TYPE };

#define BAD_LENGTH "a unit is empty, or reaches past the end of the section"

/* Returns what is wrong, or NULL. */
static const char *read_header(struct dwarf_unit *unit)
{
	struct cursor rest = dwarf_section(unit->file, DEBUG_INFO, unit->offset), header;
	size_t offset_size, address_size;
	unsigned version, type = UNIT_COMPILE;
	uint64_t abbreviations;

	unit->bytes = rest;
	header = cursor_dwarf_unit(&rest, &offset_size);
	if (!header.left)
		return BAD_LENGTH;
	unit->bytes.left -= rest.left;
	version = cursor_u16(&header);
	if (version < 2 || version > 5)
		return "a unit's version is not from 2 to 5";
	if (version == 5) {
		type = cursor_u8(&header);
		address_size = cursor_u8(&header);
		abbreviations = cursor_uint(&header, offset_size);
	} else {
		abbreviations = cursor_uint(&header, offset_size);
		address_size = cursor_u8(&header);
	}
	unit->is_type_unit = type == UNIT_TYPE || type == UNIT_SPLIT_TYPE;
	if (type == UNIT_SKELETON || type == UNIT_SPLIT_COMPILE)
		unit->dwo_id = cursor_u64(&header);
	else if (unit->is_type_unit)
		cursor_skip(&header, 8 + offset_size); /* the type's signature and offset */
	if (header.failed || (address_size != 4 && address_size != 8))
		return "a unit's header is damaged";
	unit->header_size = (size_t)unit_offset_of(unit, &header);
	unit->format = (struct dwarf_format){ (uint8_t)version, (uint8_t)address_size, (uint8_t)offset_size };
	unit->abbreviations = abbreviations_at(unit->file, abbreviations, unit->format);
	return NULL;
}

static void set_language(struct dwarf_unit *unit, struct dwarf_value code)
{
	static const char cxx_codes[] = { 0x04, 0x11, 0x19, 0x1a, 0x21, 0x2a, 0x2b };
	enum { RUST_CODE = 0x1c };

	if (code.number <= UINT8_MAX && memchr(cxx_codes, (int)code.number, sizeof cxx_codes))
		unit->language = LANGUAGE_CXX;
	else if (code.kind)
		unit->language = code.number == RUST_CODE ? LANGUAGE_RUST : LANGUAGE_OTHER;
}

static bool read_root(struct dwarf_unit *unit)
{
	struct dwarf_entry root;

	if (!entry_at(unit, unit->header_size, &root))
		return false;
	unit->addresses_base = root.addr_base.number;
	unit->string_offsets_base = root.str_offsets_base.number;
	unit->ranges_base = root.rnglists_base.number;
	unit->split_ranges_base = root.gnu_ranges_base.number;
	set_language(unit, root.language);
	unit->directory = root.comp_dir;
	unit->line_table = root.stmt_list;
	unit->dwo_name = root.dwo_name;
	if (root.dwo_id.kind)
		unit->dwo_id = root.dwo_id.number;
	if (!unit->file->is_split) {
		unit->base_address = value_address(unit, root.low_pc);
	} else if (unit->format.version == 5) {
		/* Implied: just past the header of each table. */
		size_t length_size = unit->format.offset_size == 8 ? 12 : 4;

		unit->string_offsets_base = length_size + 4;
		unit->ranges_base = length_size + 8;
	}
	return true;
}

void unit_touch(struct dwarf_unit *unit)
{
	struct dwarf_reader *reader = unit->file->reader;

	if (unit->counted_until <= reader->releases)
		dwarf_touch(reader, unit->bytes.left);
	unit->counted_until = reader->releases + 1;
}

struct dwarf_unit *unit_at(struct dwarf_file *file, uint64_t offset)
{
	struct dwarf_unit *unit = table_get(&file->units, offset);

	if (!unit) {
		const char *damage;

		if (!dwarf_has_room(file->reader, file->units.count))
			return NULL;
		unit = arena_alloc(&file->reader->arena, sizeof *unit);
		unit->file = file;
		unit->offset = offset;
		table_put(&file->units, offset, unit);
		damage = read_header(unit);
		if (damage)
			dwarf_damage(file, DEBUG_INFO, offset, damage);
		if (damage || !read_root(unit))
			cursor_fail(&unit->bytes);
	}
	unit_touch(unit);
	return unit->bytes.failed ? NULL : unit;
}

/* 0 if its length is damaged. */
static uint64_t unit_end(struct dwarf_file *file, uint64_t offset)
{
	struct cursor rest = dwarf_section(file, DEBUG_INFO, offset);
	size_t offset_size;

	dwarf_touch(file->reader, 0);
	if (cursor_dwarf_unit(&rest, &offset_size).left)
		return file->sections[DEBUG_INFO].left - rest.left;
	dwarf_damage(file, DEBUG_INFO, offset, BAD_LENGTH);
	return 0;
}

uint64_t unit_after(struct dwarf_file *file, uint64_t offset)
{
	uint64_t end = unit_end(file, offset);

	return end < file->sections[DEBUG_INFO].left ? end : 0;
}

struct dwarf_unit *unit_holding(struct dwarf_file *file, uint64_t offset)
{
	size_t count = file->unit_ends.count, before;

	for (uint64_t end = count ? file->unit_ends.items[count - 1] : 0; end <= offset; count++) {
		end = unit_end(file, end);
		if (!end || !dwarf_has_room(file->reader, count))
			return NULL;
		*ARRAY_ADD(&file->unit_ends) = end;
	}
	before = count_up_to(file->unit_ends.items, file->unit_ends.count, sizeof(uint64_t), 0, offset);
	return unit_at(file, before ? file->unit_ends.items[before - 1] : 0);
}
