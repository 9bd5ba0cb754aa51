#include "dwarf/dwarf.h"

#include "dwarf/function_names.h"
#include "dwarf/line_table.h"
#include "dwarf/split.h"
#include "dwarf/unit_index.h"

struct dwarf {
	struct dwarf_reader reader;
	struct dwarf_file *file;
	struct unit_index units;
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

	dwarf->reader.options = *options;
	dwarf->reader.code = dwarf_code_of(elf);
	dwarf->file = dwarf_file_new(&dwarf->reader, elf);
	return dwarf;
}

void dwarf_close(struct dwarf *dwarf)
{
	if (!dwarf)
		return;
	unit_index_free(&dwarf->units);
	dwarf_reader_free(&dwarf->reader);
	free(dwarf->chain.items);
	free(dwarf);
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

	if (lines && line_table_find(lines, address, &place) && !scope)
		add_frame(dwarf, NULL, lines, place);
	for (; scope; scope = scope_caller(scope)) {
		add_frame(dwarf, scope_function(split_unit_of(unit), scope), lines, place);
		place = scope->call;
	}
}

size_t dwarf_find(struct dwarf *dwarf, uint64_t address, const struct dwarf_frame **chain)
{
	struct dwarf_unit *unit =
		extent_holds(dwarf->reader.code, address) ? unit_index_find(&dwarf->units, dwarf->file, address) : NULL;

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
