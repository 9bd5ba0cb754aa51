/*
 * No symbol names a PLT entry, but a relocation names the GOT slot through which it jumps. The entries of .plt lie in
 * the order of their slots. Those of x86's .plt.got, for functions whose address is also taken, must be decoded, and
 * so must an x86 .plt of any other layout, such as mold's.
 */
#include "base/sort/sort.h"
#include "base/table.h"
#include "elf/relocation.h"
#include "symbol/elf_symbols.h"

#define NAME_MAX_LEN (4 * KIB)
#define X86_GLOB_DAT 6
#define X86_ENDBR "\xf3\x0f\x1e"    /* and a byte for the word size */
#define X86_64_SET_INDEX "\x41\xbb" /* mold's entries load their number into r11 or ecx */
#define I386_SET_INDEX "\xb9"
#define X86_BND "\xf2"

/* A layout is believed only if it accounts for the section's exact size. */
static const struct plt_layout {
	const char *section;
	unsigned machine;
	unsigned header, entry;
	unsigned tls_trailer; /* present if there are TLS descriptors */
	unsigned jump_slot, indirect;
} layouts[] = {
	{ ".plt", ELF_X86_64, 16, 16, 16, 7, 37 },
	{ ".plt.sec", ELF_X86_64, 0, 16, 0, 7, 37 },
	{ ".plt", ELF_386, 16, 16, 0, 7, 42 },
	{ ".plt.sec", ELF_386, 0, 16, 0, 7, 42 },
	{ ".plt", ELF_AARCH64, 32, 16, 32, 1026, 1032 },
	{ ".plt", ELF_ARM, 20, 12, 0, 22, 160 },
	{ ".plt", ELF_S390, 32, 32, 0, 11, 61 },
	{ ".plt", ELF_RISCV, 32, 16, 0, 5, 58 },
	{ ".plt", ELF_LOONGARCH, 32, 16, 0, 5, 12 },
	/* With BTI or PAC. */
	{ ".plt", ELF_AARCH64, 32, 24, 32, 1026, 1032 },
	/* By lld. */
	{ ".plt", ELF_ARM, 32, 16, 0, 22, 160 },
};

struct plt {
	struct elf *elf;
	ARRAY(struct elf_relocation) relocations;
	struct buffer name;
	struct cursor symbols, names;
};

/* Reads the first of the two tables that is there, with its symbols. `type` picks one kind of relocation, or 0 all. */
static bool read_relocations(struct plt *plt, const char *with_addends, const char *without, unsigned type)
{
	const struct elf_section *section = elf_section_named(plt->elf, with_addends), *symbols;
	struct elf_relocation relocation;

	section = section ? section : elf_section_named(plt->elf, without);
	symbols = section ? elf_section_at(plt->elf, section->link) : NULL;
	if (!symbols)
		return false;
	plt->symbols = elf_section_bytes(plt->elf, symbols);
	plt->names = elf_linked_bytes(plt->elf, symbols);
	plt->relocations.count = 0;
	for (struct cursor c = elf_section_bytes(plt->elf, section);
	     elf_next_relocation(plt->elf, section, &c, &relocation);)
		if (!type || relocation.type == type)
			*ARRAY_ADD(&plt->relocations) = relocation;
	return true;
}

static struct str target_of(const struct plt *plt, const struct elf_relocation *relocation, struct symtab *table)
{
	struct cursor entry = from_offset(plt->symbols, relocation->symbol * elf_symbol_size(plt->elf));
	uint32_t name = elf_next_symbol(plt->elf, &entry).name;

	/* An indirect function of this same object has only an address. */
	if (!relocation->symbol) {
		struct symbol_match match = symtab_find(table, relocation->addend);

		return relocation->addend && match.extent.start == relocation->addend ? match.name : str_of("");
	}
	return text_at(plt->names, name, entry.failed ? 0 : NAME_MAX_LEN);
}

static void add_entry(struct plt *plt, struct extent extent, const struct elf_relocation *relocation,
		      struct symtab *table)
{
	struct str target = target_of(plt, relocation, table);

	if (!target.len || table->names.len > 3 * SYMBOL_FILE_LIMIT)
		return;
	plt->name.len = 0;
	buffer_add(&plt->name, target.data, target.len);
	buffer_add(&plt->name, "@plt", strlen("@plt"));
	symtab_add(table, extent, buffer_str(&plt->name));
}

static bool try_layout(struct plt *plt, const struct plt_layout *layout, struct symtab *table)
{
	const struct elf_section *section = elf_section_named(plt->elf, layout->section);
	struct keyed *slots = mem_resize(NULL, plt->relocations.count, sizeof *slots);
	size_t count = 0;
	uint64_t size;
	bool fits;

	for (size_t i = 0; i < plt->relocations.count; i++) {
		const struct elf_relocation *relocation = &plt->relocations.items[i];

		if (relocation->type == layout->jump_slot || relocation->type == layout->indirect)
			slots[count++] = (struct keyed){ .key = relocation->offset, .item = (uint32_t)i };
	}
	size = layout->header + (uint64_t)count * layout->entry;
	fits = section && (section->size == size ||
			   (count < plt->relocations.count && section->size == size + layout->tls_trailer));
	if (fits) {
		sort_keyed(slots, count);
		for (size_t i = 0; i < count; i++)
			add_entry(plt, extent_of(section->address + layout->header + i * layout->entry, layout->entry),
				  &plt->relocations.items[slots[i].item], table);
	}
	free(slots);
	return fits;
}

static bool skip_prefix(struct cursor *code, const char *prefix, size_t len)
{
	return str_starts(bytes_of(*code), prefix) && cursor_skip(code, len);
}

/* The slot that an entry's indirect jump reads, or 0. In 32-bit code, %ebx holds `got`. */
static uint64_t x86_slot_of(const struct elf *elf, struct cursor code, uint64_t address, uint64_t got)
{
	const uint8_t *start = code.pos;
	struct str opcode;
	uint64_t operand;

	skip_prefix(&code, X86_ENDBR, 4);
	skip_prefix(&code, elf->machine == ELF_X86_64 ? X86_64_SET_INDEX : I386_SET_INDEX,
		    elf->machine == ELF_X86_64 ? 6 : 5);
	skip_prefix(&code, X86_BND, 1);
	opcode = cursor_bytes(&code, 2);
	operand = (uint64_t)(int32_t)cursor_u32(&code);
	if (elf->machine == ELF_X86_64)
		return str_is(opcode, "\xff\x25") ? address + (size_t)(code.pos - start) + operand : 0;
	return (uint32_t)(str_is(opcode, "\xff\x25") ? operand : str_is(opcode, "\xff\xa3") ? got + operand : 0);
}

/* An entry without ENDBR has `plain_size` bytes. */
static void decode_x86_entries(struct plt *plt, const struct elf_section *section, size_t plain_size,
			       struct symtab *table)
{
	const struct elf_section *got = elf_section_named(plt->elf, ".got.plt");
	struct cursor code = elf_section_bytes(plt->elf, section), first = code;
	size_t size = skip_prefix(&first, X86_ENDBR, 4) ? 16 : plain_size;
	struct table by_slot = { 0 };

	got = got ? got : elf_section_named(plt->elf, ".got");
	for (size_t i = 0; i < plt->relocations.count; i++)
		table_put(&by_slot, plt->relocations.items[i].offset, &plt->relocations.items[i]);
	for (uint64_t address = section->address; got && code.left >= size; address += size) {
		const struct elf_relocation *relocation =
			table_get(&by_slot, x86_slot_of(plt->elf, cursor_part(&code, size), address, got->address));

		if (relocation)
			add_entry(plt, extent_of(address, size), relocation, table);
	}
	table_free(&by_slot);
}

void symtab_add_plt(struct symtab *table, struct elf *elf)
{
	const struct elf_section *lazy = elf_section_named(elf, ".plt"), *plt_got = elf_section_named(elf, ".plt.got");
	bool is_x86 = elf->machine == ELF_X86_64 || elf->machine == ELF_386, has_layout = false;
	struct plt plt = { .elf = elf };

	if (read_relocations(&plt, ".rela.plt", ".rel.plt", 0)) {
		for (const struct plt_layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++)
			has_layout |= layout->machine == elf->machine && try_layout(&plt, layout, table);
		if (lazy && is_x86 && !has_layout)
			decode_x86_entries(&plt, lazy, 16, table);
	}
	if (plt_got && is_x86 && read_relocations(&plt, ".rela.dyn", ".rel.dyn", X86_GLOB_DAT))
		decode_x86_entries(&plt, plt_got, 8, table);
	free(plt.relocations.items);
	free(plt.name.data);
}
