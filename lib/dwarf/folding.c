/* Identical code folding (--icf): the linker keeps one copy, and the line tables of all the functions point at it. */
#include "dwarf/lines.h"

/* The first sequence that was seen to begin at an address. */
struct start {
	const struct line_table *table;
	struct str file;
	uint32_t line;
};

bool linker_can_fold(struct elf *elf)
{
	struct cursor comment = elf_named_bytes(elf, ".comment");

	return elf_section_named(elf, ".note.gnu.gold-version") ||
	       memmem(comment.pos, comment.left, "LLD ", strlen("LLD ")) ||
	       memmem(comment.pos, comment.left, "mold ", strlen("mold "));
}

/* Units that share an inline function may each point at its one copy too, but they name the same line. */
static void note_starts(const struct dwarf_unit *unit, struct table *starts, struct table *folded)
{
	struct dwarf_reader *reader = unit->file->reader;
	struct line_table *table = line_table_header_of(unit);
	const struct line_program *program = line_table_program(table);
	struct cursor opcodes = program->opcodes;
	struct source_line source;
	uint64_t address;

	while (dwarf_spend(reader, 1) && line_program_next_start(program, &opcodes, &address, &source)) {
		struct start own = { table, base_name(line_table_path(table, source.file)), source.line },
			     *first = table_get(starts, address);

		if (is_discarded(reader, address))
			continue;
		if (!first)
			table_put(starts, address, memcpy(arena_alloc(&reader->arena, sizeof own), &own, sizeof own));
		else if (first->table == table || first->line != own.line || !str_equal(first->file, own.file))
			table_put(folded, address, folded);
	}
}

void dwarf_find_folded(struct elf *elf, struct table *addresses)
{
	struct dwarf_reader reader = { .code = dwarf_code_of(elf) };
	struct dwarf_file *file = dwarf_file_new(&reader, elf);
	struct table starts = { 0 }, seen = { 0 };
	uint64_t offset = 0;

	do {
		const struct dwarf_unit *unit = unit_at(file, offset);

		if (unit && !table_get(&seen, unit->line_table.number)) {
			table_put(&seen, unit->line_table.number, file);
			note_starts(unit, &starts, addresses);
		}
	} while ((offset = unit_after(file, offset)));
	table_free(&starts);
	table_free(&seen);
	dwarf_reader_free(&reader);
}
