/* No symbol names a PLT entry. The entries lie in the order of their GOT slots, and a relocation names each slot. */
#include "base/sort.h"
#include "symbol/elf_symbols.h"

#define NAME_MAX_LEN (4 * KIB)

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

struct relocation {
	uint64_t slot, symbol, addend;
	unsigned type;
};

struct plt {
	struct elf *elf;
	ARRAY(struct relocation) relocations;
	struct buffer name;
	struct cursor symbols, names;
};

static void read_relocations(struct plt *plt, const struct elf_section *section)
{
	size_t word = plt->elf->word, size = (section->type == ELF_SECTION_RELA ? 3 : 2) * word;
	unsigned type_bits = word == 8 ? 32 : 8;

	for (struct cursor table = elf_section_bytes(plt->elf, section); table.left >= size;) {
		uint64_t slot = cursor_uint(&table, word), info = cursor_uint(&table, word);
		uint64_t addend = section->type == ELF_SECTION_RELA ? cursor_uint(&table, word) : 0;

		*ARRAY_ADD(&plt->relocations) = (struct relocation){ slot, info >> type_bits, addend,
								     (unsigned)bits_of(info, type_bits - 1, 0) };
	}
}

static struct span target_of(const struct plt *plt, const struct relocation *relocation, struct symtab *table)
{
	struct cursor symbols = plt->symbols, names = plt->names;

	/* An indirect function of this same object has only an address. */
	if (!relocation->symbol) {
		struct symbol_match match = symtab_find(table, relocation->addend);

		return relocation->addend && match.extent.start == relocation->addend ? match.name : span_of("");
	}
	cursor_skip(&symbols, relocation->symbol * elf_symbol_size(plt->elf));
	cursor_skip(&names, elf_next_symbol(plt->elf, &symbols).name);
	return span_to_nul(names.pos, symbols.failed ? 0 : size_min(names.left, NAME_MAX_LEN));
}

static void add_entry(struct plt *plt, struct extent extent, const struct relocation *relocation, struct symtab *table)
{
	struct span target = target_of(plt, relocation, table);

	if (!target.len || table->names.len > 3 * SYMBOL_FILE_LIMIT)
		return;
	plt->name.len = 0;
	buffer_add(&plt->name, target.data, target.len);
	buffer_add(&plt->name, "@plt", strlen("@plt"));
	symtab_add(table, extent, buffer_span(&plt->name));
}

static void try_layout(struct plt *plt, const struct plt_layout *layout, struct symtab *table)
{
	const struct elf_section *section = elf_section_named(plt->elf, layout->section);
	struct keyed *slots = mem_resize(NULL, plt->relocations.count, sizeof *slots);
	size_t count = 0;
	uint64_t size;

	for (size_t i = 0; i < plt->relocations.count; i++) {
		const struct relocation *relocation = &plt->relocations.items[i];

		if (relocation->type == layout->jump_slot || relocation->type == layout->indirect)
			slots[count++] = (struct keyed){ relocation->slot, (uint32_t)i };
	}
	size = layout->header + (uint64_t)count * layout->entry;
	if (section && (section->size == size ||
			(count < plt->relocations.count && section->size == size + layout->tls_trailer))) {
		sort_keyed(slots, count);
		for (size_t i = 0; i < count; i++)
			add_entry(plt, extent_of(section->address + layout->header + i * layout->entry, layout->entry),
				  &plt->relocations.items[slots[i].item], table);
	}
	free(slots);
}

void symtab_add_plt(struct symtab *table, struct elf *elf)
{
	const struct elf_section *section = elf_section_named(elf, ".rela.plt"), *symbols;
	struct plt plt = { .elf = elf };

	section = section ? section : elf_section_named(elf, ".rel.plt");
	symbols = section ? elf_section_at(elf, section->link) : NULL;
	if (!symbols)
		return;
	read_relocations(&plt, section);
	plt.symbols = elf_section_bytes(elf, symbols);
	plt.names = elf_section_bytes(elf, elf_section_at(elf, symbols->link));
	for (const struct plt_layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++)
		if (layout->machine == elf->machine)
			try_layout(&plt, layout, table);
	free(plt.relocations.items);
	free(plt.name.data);
}
