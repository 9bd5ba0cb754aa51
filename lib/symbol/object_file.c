#include "symbol/object_file.h"

#include "symbol/elf_symbols.h"

#define DAMAGED "its symbol table is damaged, or larger than the limit of 1 GiB"

static void find_debug_file(struct binary *binary)
{
	struct object_file *file = (struct object_file *)binary;
	struct found_file found;

	if (debug_file_find(file->search, (struct path_parts){ .path = file->recorded_path, .pid = file->pid },
			    &binary->file, &found)) {
		binary->debug = found.elf;
		file->debug_path = found.path;
	}
}

struct object_file *object_file_new(struct found_file *found, const char *recorded_path)
{
	struct object_file *file = mem_zeroed(1, sizeof *file);

	file->binary = (struct binary){ .file = found->elf, .find_debug_file = find_debug_file };
	file->path = found->path;
	file->recorded_path = recorded_path ? mem_printf("%s", recorded_path) : NULL;
	return file;
}

void object_file_free(struct object_file *file)
{
	if (file->dwarf)
		dwarf_close(file->dwarf);
	if (file->unwind_tables)
		file->free_unwind_tables(file->unwind_tables);
	table_free(&file->folded);
	symtab_free(&file->symbols);
	binary_close(&file->binary);
	free(file->recorded_path);
	free(file->path);
	free(file->debug_path);
	free(file->unwind_tables);
	free(file);
}

/* .gnu_debugdata has only what .dynsym lacks. */
static const char *add_stripped_symbols(struct symtab *table, struct elf *elf)
{
	struct elf inner;
	const char *error = elf_open_minidebug(elf, &inner);
	bool is_sound = symtab_add_elf(table, elf) && (!elf_is_open(&inner) || symtab_add_elf(table, &inner));

	elf_close(&inner);
	return is_sound ? error : DAMAGED;
}

static void read_symbols(struct object_file *file)
{
	struct elf *elf = &file->binary.file, *whole = elf_has_symtab(elf) ? elf : binary_debug_file(&file->binary);
	bool is_stripped = !whole || !elf_has_symtab(whole);

	file->has_read_symbols = true;
	file->symbols.notes_aliases = linker_can_fold(elf) || (whole && linker_can_fold(whole));
	if (!is_stripped)
		file->symbols_problem = symtab_add_elf(&file->symbols, whole) ? NULL : DAMAGED;
	else
		file->symbols_problem = add_stripped_symbols(&file->symbols, elf);
	if (is_stripped && elf_is_go(elf) && !gopclntab_open(&file->go, elf))
		file->symbols_problem = "its Go table is damaged or of an unknown version";
	symtab_settle(&file->symbols);
	symtab_add_plt(&file->symbols, elf);
	if (object_file_has_shrunk(file)) {
		file->symbols_problem = "the file was cut short while it was read";
		symtab_free(&file->symbols);
	}
}

struct symbol_match object_file_symbol(struct object_file *file, uint64_t address)
{
	struct symbol_match match;

	if (!file->has_read_symbols)
		read_symbols(file);
	match = symtab_find(&file->symbols, address);
	match.tag = 0; /* a source file's number, which means nothing outside the table */
	return match.name.len || !file->go.function_count ? match : gopclntab_symbol(&file->go, address);
}

static char *link_path(void *context, const struct dwarf_link *link, size_t n)
{
	const struct object_file *file = context;
	const char *found = dwarf_is_in(&file->binary.file) ? file->path : file->debug_path;

	return debug_file_link_path(
		file->search, (struct path_parts){ .path = file->recorded_path, .pid = file->pid, .found = found },
		link, n);
}

/* NULL if there is none. */
static struct elf *elf_with_dwarf(struct object_file *file)
{
	struct elf *elf = dwarf_is_in(&file->binary.file) ? &file->binary.file : binary_debug_file(&file->binary);

	return elf && dwarf_is_in(elf) ? elf : NULL;
}

/* rustc merges functions by itself, in any program, and leaves no trace of it in the line tables. */
static bool is_rust(struct str name)
{
	return str_starts(name, "_R") || (str_starts(name, "_ZN") && memmem(name.data, name.len, "17h", strlen("17h")));
}

bool object_file_is_folded(struct object_file *file, struct symbol_match symbol)
{
	if (!symbol.has_unrelated_alias || is_rust(symbol.name))
		return false;
	if (!file->has_sought_folding) {
		struct elf *elf = elf_with_dwarf(file);

		if (elf)
			dwarf_find_folded(elf, &file->folded);
		file->has_sought_folding = true;
	}
	return table_get(&file->folded, symbol.extent.start);
}

size_t object_file_source(struct object_file *file, uint64_t address, struct dwarf_options wishes,
			  const struct dwarf_frame **chain)
{
	struct go_line line;

	if (!file->has_sought_dwarf) {
		struct elf *elf = elf_with_dwarf(file);

		wishes.candidate = link_path;
		wishes.context = file;
		if (elf)
			file->dwarf = dwarf_open(elf, &wishes);
		else if (elf_is_go(&file->binary.file))
			gopclntab_open(&file->go, &file->binary.file);
		file->has_sought_dwarf = true;
	}
	if (file->dwarf)
		return dwarf_find(file->dwarf, address, chain);
	line = gopclntab_line(&file->go, address);
	file->go_frame = (struct dwarf_frame){ .file = line.file, .line = line.line };
	*chain = &file->go_frame;
	return line.file.len > 0;
}

bool object_file_has_shrunk(const struct object_file *file)
{
	const struct mapping *own = file->binary.file.mapping, *debug = file->binary.debug.mapping;

	return (own && own->has_shrunk) || (debug && debug->has_shrunk);
}
