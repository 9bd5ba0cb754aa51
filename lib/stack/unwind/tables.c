#include "stack/unwind/tables.h"

#include "stack/unwind/arch.h"

#define SEGMENT_EH_FRAME_HEADER 0x6474e550
#define SEGMENT_ARM_EXIDX 0x70000001

static struct binary_section loaded_part(struct elf *elf, uint32_t segment_type, const char *name)
{
	const struct elf_section *section;

	FOR_EACH (segment, elf->segments.items, elf->segments.count) {
		struct extent in_file = segment->in_file;

		if (segment->type == segment_type)
			return (struct binary_section){ elf_part(elf, in_file.start, in_file.end - in_file.start),
							segment->address };
	}
	section = elf_section_named(elf, name);
	return (struct binary_section){ elf_section_bytes(elf, section), section ? section->address : 0 };
}

static struct binary_section find_eh_frame(struct cfi_table *table, struct elf *elf)
{
	struct binary_section header = loaded_part(elf, SEGMENT_EH_FRAME_HEADER, ".eh_frame_hdr");
	const struct elf_section *section = elf_section_named(elf, ".eh_frame");

	/* `perf inject --jit` puts the table in no segment. */
	if (cfi_read_header(table, bytes_of(header.bytes), header.address) &&
	    (!section || (table->pairs.len && !elf_bytes_at(elf, table->address).failed)))
		return (struct binary_section){ elf_bytes_at(elf, table->address), table->address };
	table->pairs.len = 0;
	return (struct binary_section){ elf_section_bytes(elf, section), section ? section->address : 0 };
}

static void open_table(struct cfi_table *table, struct binary *binary, bool is_debug_frame)
{
	struct binary_section section;

	*table = (struct cfi_table){ .word = binary->file.word, .big = binary->file.big };
	section = is_debug_frame ? binary_section(binary, ".debug_frame") : find_eh_frame(table, &binary->file);
	table->bytes = bytes_of(section.bytes);
	table->address = section.address;
	table->is_debug_frame = is_debug_frame;
	table->is_damaged = section.bytes.failed;
}

static enum cfi_result find_fde(struct unwind_tables *tables, uint64_t address, struct fde *fde)
{
	bool has_met_damage = false;

	for (size_t i = 0; i < CFI_TABLE_COUNT; i++) {
		enum cfi_result result;

		if (!tables->cfi[i].word)
			open_table(&tables->cfi[i], tables->binary, i == TABLE_DEBUG_FRAME);
		result = cfi_find(&tables->cfi[i], address, fde);
		if (result == CFI_FOUND)
			return result;
		has_met_damage |= result == CFI_DAMAGED;
	}
	return has_met_damage ? CFI_DAMAGED : CFI_NOT_COVERED;
}

static struct exidx exidx_of(struct elf *elf)
{
	struct binary_section part = { 0 };

	if (elf->machine == ELF_ARM)
		part = loaded_part(elf, SEGMENT_ARM_EXIDX, ".ARM.exidx");
	return (struct exidx){ elf, bytes_of(part.bytes), part.address };
}

const struct gopclntab *unwind_tables_go(struct unwind_tables *tables)
{
	if (!tables->has_sought_go)
		gopclntab_open(&tables->go, &tables->binary->file);
	tables->has_sought_go = true;
	return &tables->go;
}

/* Go's own table has only the size of each frame. Where there is a link register, that is saved at the bottom. */
static bool go_row(struct unwind_tables *tables, uint64_t address, struct cfi_row *row)
{
	const struct arch *arch = arch_of_elf(tables->binary->file.machine);
	uint32_t size;

	if (!arch || !gopclntab_frame_size(unwind_tables_go(tables), address, &size))
		return false;
	*row = arch_frameless_row(arch);
	row->cfa.offset += (int32_t)size;
	if (size && arch->link != NO_REGISTER)
		row->rules[arch->link] = rule_at_cfa(-(int32_t)size);
	return true;
}

enum cfi_result unwind_tables_row(struct unwind_tables *tables, uint64_t address, struct cfi_row *row, bool *is_exact)
{
	struct fde fde;
	enum cfi_result result = find_fde(tables, address, &fde), of_exidx;
	struct exidx exidx;

	*is_exact = result == CFI_FOUND;
	if (result == CFI_FOUND)
		return cfi_row_at(&fde, address, row) ? CFI_FOUND : CFI_DAMAGED;
	if ((*is_exact = go_row(tables, address, row)))
		return CFI_FOUND;
	exidx = exidx_of(&tables->binary->file);
	of_exidx = exidx_row(&exidx, address, row);
	return of_exidx == CFI_NOT_COVERED ? result : of_exidx;
}

bool unwind_tables_function(struct unwind_tables *tables, uint64_t address, struct extent *function)
{
	struct exidx exidx = exidx_of(&tables->binary->file);
	struct fde fde;

	if (find_fde(tables, address, &fde) != CFI_FOUND)
		return exidx_function(&exidx, address, function);
	*function = extent_of(fde.start, fde.length);
	return true;
}

void unwind_tables_free(struct unwind_tables *tables)
{
	for (size_t i = 0; i < CFI_TABLE_COUNT; i++)
		cfi_free(&tables->cfi[i]);
}

struct unwind_tables *unwind_tables_of(struct object_file *file)
{
	if (!file->unwind_tables) {
		file->unwind_tables = mem_zeroed(1, sizeof *file->unwind_tables);
		file->unwind_tables->binary = &file->binary;
		file->free_unwind_tables = unwind_tables_free;
	}
	return file->unwind_tables;
}
