#include "symbol/elf_symbols.h"

#include "symbol/namesakes.h"

/* Version 1, with a 32-bit pointer and count, and pairs of 32-bit offsets from the index itself. */
#define USUAL_UNWIND_INDEX "\x01\x1b\x03\x3b"

enum { TYPE_LABEL = 0, TYPE_OBJECT = 1, TYPE_FUNCTION = 2, TYPE_FILE = 4, TYPE_INDIRECT_FUNCTION = 10 };
enum { BINDING_LOCAL, BINDING_GLOBAL, BINDING_WEAK };
enum { RANK_LOCAL = 1, RANK_GLOBAL = 2, RANK_NAMED = 4, RANK_SIZED = 8 };

static bool is_worth_naming(const struct elf_symbol *symbol, const struct elf_section *home, const char *name)
{
	if (!*name || !home || !(home->flags & ELF_SECTION_IS_LOADED))
		return false;
	/* Assemblers leave marks of their own: $x and $d on Arm and RISC-V, and .L for local labels. */
	if (symbol->type == TYPE_LABEL)
		return (home->flags & ELF_SECTION_IS_CODE) && *name != '$' && strncmp(name, ".L", 2);
	return symbol->type == TYPE_FUNCTION || symbol->type == TYPE_INDIRECT_FUNCTION || symbol->type == TYPE_OBJECT;
}

/* mold names its stubs NAME$plt, which would demangle to the name of the function itself. */
static uint32_t stub_name(struct symtab *table, uint32_t name)
{
	static const struct {
		const char *given, *shown;
	} suffixes[] = { { "$plt", "@plt" }, { "$pltgot", "@plt" }, { "$thunk", "@thunk" } };
	const char *dollar = strrchr(table->names.data + name, '$');
	size_t start = table->names.len, len = dollar ? (size_t)(dollar - table->names.data) - name : 0;

	for (size_t i = 0; len && i < COUNT_OF(suffixes) && start < 3 * SYMBOL_FILE_LIMIT; i++) {
		char *to;

		if (strcmp(dollar, suffixes[i].given))
			continue;
		to = buffer_room(&table->names, len + strlen(suffixes[i].shown) + 1);
		buffer_commit(&table->names, stpcpy(mempcpy(to, table->names.data + name, len), suffixes[i].shown) + 1);
		return (uint32_t)start;
	}
	return name;
}

static void add_symbol(const struct elf *elf, struct elf_symbol from, struct symtab *table)
{
	const struct elf_section *home = elf_section_at(elf, from.section);
	struct symbol *symbol;

	if (from.type == TYPE_FILE && table->source_files.count < UNKNOWN_SOURCE_FILE)
		*ARRAY_ADD(&table->source_files) = from.name;
	if (!is_worth_naming(&from, home, table->names.data + from.name))
		return;
	/* The lowest bit marks Thumb code. */
	if (elf->machine == ELF_ARM && from.type != TYPE_OBJECT)
		from.value &= ~BIT(0);
	symbol = ARRAY_ADD(&table->symbols);
	*symbol = (struct symbol){ .extent = extent_of(from.value, from.size), .name = from.name };
	if (from.binding == BINDING_LOCAL) {
		symbol->tag = table->source_files.count ? (uint16_t)table->source_files.count : UNKNOWN_SOURCE_FILE;
		symbol->name = stub_name(table, from.name);
	}
	symbol->rank = (from.size ? RANK_SIZED : RANK_NAMED) | (from.binding == BINDING_GLOBAL ? RANK_GLOBAL
								: from.binding != BINDING_WEAK ? RANK_LOCAL
											       : 0);
	symbol->lacks_size = !from.size;
	if (!from.size)
		symbol->extent.end = (home->flags & ELF_SECTION_IS_CODE) ? extent_of(home->address, home->size).end : 0;
}

static bool add_table(struct elf *elf, const struct elf_section *section, struct symtab *table)
{
	size_t first_name = table->names.len;
	struct cursor names = elf_linked_bytes(elf, section);
	struct cursor symbols = elf_section_bytes(elf, section);

	if (names.failed || symbols.failed || names.left > SYMBOL_FILE_LIMIT || symbols.left > SYMBOL_FILE_LIMIT)
		return false;
	buffer_add(&table->names, names.pos, names.left);
	buffer_add(&table->names, "", 1);
	mapping_release(elf->mapping, bytes_of(names));
	while (symbols.left >= elf_symbol_size(elf)) {
		struct elf_symbol symbol = elf_next_symbol(elf, &symbols);

		if (symbol.name >= names.left)
			continue;
		symbol.name += (uint32_t)first_name;
		add_symbol(elf, symbol, table);
	}
	mapping_release(elf->mapping, elf->image);
	return true;
}

/* Adds a nameless symbol where each function begins, from the unwinder's index. False if there is none. */
static bool add_function_starts(struct elf *elf, struct symtab *table)
{
	const struct elf_section *section = elf_section_named(elf, ".eh_frame_hdr");
	struct cursor index = elf_section_bytes(elf, section);
	bool is_usual = str_is(cursor_bytes(&index, 4), USUAL_UNWIND_INDEX) && cursor_skip(&index, 8);

	while (section && is_usual && index.left >= 8) {
		uint64_t start = section->address + (uint64_t)(int32_t)cursor_u32(&index);

		symtab_add(table, (struct extent){ start, start }, str_of(""))->lacks_size = true;
		cursor_skip(&index, 4);
	}
	return is_usual;
}

/* In a stripped file the next symbol may lie many functions on, so one without a size cannot reach that far. */
static void bound_exported_symbols(struct elf *elf, struct symtab *table)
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

bool symtab_add_elf(struct symtab *table, struct elf *elf)
{
	const struct elf_section *all = elf_section_of_type(elf, ELF_SECTION_SYMTAB);

	if (!add_table(elf, all, table) || !add_table(elf, elf_section_of_type(elf, ELF_SECTION_DYNSYM), table))
		return false;
	if (!all)
		bound_exported_symbols(elf, table);
	return true;
}

bool elf_symbol_address(struct elf *elf, struct str name, uint64_t *address)
{
	const struct elf_section *section = elf_section_of_type(elf, ELF_SECTION_SYMTAB);
	struct cursor names = elf_linked_bytes(elf, section);

	for (struct cursor symbols = elf_section_bytes(elf, section); symbols.left >= elf_symbol_size(elf);) {
		struct elf_symbol symbol = elf_next_symbol(elf, &symbols);

		if (str_equal(text_at(names, symbol.name, name.len + 1), name)) {
			*address = symbol.value;
			return true;
		}
	}
	return false;
}
