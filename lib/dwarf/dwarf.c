#include "dwarf/dwarf.h"

#include "dwarf/functions.h"
#include "dwarf/links.h"

#define ARANGES_VERSION 2

struct dwarf {
	struct dwarf_reader reader;
	struct dwarf_file *file;
	bool has_listed, has_unlisted;
	struct range_map listed;   /* the units' offsets, from .debug_aranges */
	struct range_map unlisted; /* from the units that it leaves out, as it does all of clang's */
	struct table listed_units;
	ARRAY(struct dwarf_frame) chain;
};

bool dwarf_is_in(const struct elf *elf)
{
	const struct elf_section *info = elf_section_named(elf, ".debug_info");

	return info && info->type != ELF_SECTION_NOBITS && info->size;
}

struct dwarf *dwarf_open(struct elf *elf, const struct dwarf_options *options)
{
	struct dwarf *dwarf = mem_zeroed(1, sizeof *dwarf);

	dwarf->reader = (struct dwarf_reader){ .options = *options, .code = dwarf_code_of(elf) };
	dwarf->file = dwarf_file_new(&dwarf->reader, elf);
	return dwarf;
}

void dwarf_close(struct dwarf *dwarf)
{
	table_free(&dwarf->listed_units);
	dwarf_reader_free(&dwarf->reader);
	free(dwarf->chain.items);
	free(dwarf);
}

/* Reads one unit's ranges. False if they are damaged. */
static bool read_set(struct dwarf *dwarf, struct cursor *sets, struct range_list *list)
{
	const uint8_t *start = sets->pos;
	size_t offset_size, address_size, count = list->ranges.count;
	struct cursor set = cursor_dwarf_unit(sets, &offset_size);
	unsigned version = cursor_u16(&set);
	uint64_t unit = cursor_uint(&set, offset_size);

	address_size = cursor_u8(&set);
	if (version != ARANGES_VERSION || (address_size != 4 && address_size != 8) || cursor_u8(&set))
		return false;
	cursor_skip(&set, -(size_t)(set.pos - start) & (2 * address_size - 1));
	/* A pair of zeros need not be the end: discarded code leaves them too. */
	while (set.left >= 2 * address_size) {
		uint64_t address = cursor_uint(&set, address_size);

		range_list_add(&dwarf->reader, list, extent_of(address, cursor_uint(&set, address_size)), unit);
	}
	if (list->ranges.count > count)
		table_put(&dwarf->listed_units, unit, dwarf);
	return !set.failed;
}

/*
 * Of a function that several units define, the linker keeps the first, and may point the others' ranges at it.
 * So the first range wins, here and below.
 */
static void read_listed(struct dwarf *dwarf)
{
	struct cursor sets = dwarf_section(dwarf->file, DEBUG_ARANGES, 0);
	struct range_list list = { 0 };

	for (size_t size = sets.left; sets.left;) {
		size_t offset = size - sets.left;

		if (!read_set(dwarf, &sets, &list))
			dwarf_damage(dwarf->file, DEBUG_ARANGES, offset, "a header is damaged");
	}
	dwarf->listed = range_map_build(&dwarf->reader, &list, FIRST_WINS);
	dwarf->has_listed = true;
}

static void read_unlisted(struct dwarf *dwarf)
{
	struct range_list list = { 0 };
	uint64_t offset = 0;

	do {
		const struct dwarf_unit *unit =
			table_get(&dwarf->listed_units, offset) ? NULL : unit_at(dwarf->file, offset);
		struct dwarf_entry root;

		if (!unit || !entry_at(unit, unit->header_size, &root))
			continue;
		ranges_add(unit, &root, offset, &list);
		/* The one unit that `perf inject --jit` writes has nothing but its line table. */
		if (!offset && !root.low_pc.kind && !root.ranges.kind && !root.name.kind &&
		    !unit_after(dwarf->file, offset))
			range_list_add(&dwarf->reader, &list, dwarf->reader.code, offset);
	} while ((offset = unit_after(dwarf->file, offset)));
	dwarf->unlisted = range_map_build(&dwarf->reader, &list, FIRST_WINS);
	dwarf->has_unlisted = true;
}

/* NULL if there is none. */
static struct dwarf_unit *unit_covering(struct dwarf *dwarf, uint64_t address)
{
	uint64_t offset;

	if (!dwarf->has_listed)
		read_listed(dwarf);
	if (range_map_find(&dwarf->listed, address, &offset))
		return unit_at(dwarf->file, offset);
	if (!dwarf->has_unlisted)
		read_unlisted(dwarf);
	return range_map_find(&dwarf->unlisted, address, &offset) ? unit_at(dwarf->file, offset) : NULL;
}

static void add_frame(struct dwarf *dwarf, const struct dwarf_function *function, struct line_table *lines,
		      struct source_line place)
{
	struct str file = lines ? line_table_path(lines, place.file) : str_of("");

	*ARRAY_ADD(&dwarf->chain) = (struct dwarf_frame){ function, file, file.len ? place.line : 0 };
}

/* The innermost place is the line table's. Each one further out is that of the call which was inlined. */
static void build_chain(struct dwarf *dwarf, struct dwarf_unit *unit, uint64_t address)
{
	const struct dwarf_options *options = &dwarf->reader.options;
	struct line_table *lines = options->wants_lines ? line_table_of(unit) : NULL;
	struct code_scope *scope = options->wants_functions ? scope_at(split_unit_of(unit), address) : NULL;
	struct source_line place = { NO_FILE, 0 };

	if (lines && line_program_find(line_table_program(lines), address, &place) && !scope)
		add_frame(dwarf, NULL, lines, place);
	for (; scope; scope = scope_caller(scope)) {
		add_frame(dwarf, scope_function(split_unit_of(unit), scope), lines, place);
		place = scope->call;
	}
}

size_t dwarf_find(struct dwarf *dwarf, uint64_t address, const struct dwarf_frame **chain)
{
	struct dwarf_unit *unit = extent_holds(dwarf->reader.code, address) ? unit_covering(dwarf, address) : NULL;

	dwarf->chain.count = 0;
	if (unit)
		build_chain(dwarf, unit, address);
	*chain = dwarf->chain.items;
	return dwarf->chain.count;
}

const char *dwarf_problem(const struct dwarf *dwarf)
{
	return dwarf->reader.problem;
}
