#include "elf/relocation.h"

/*
 * The types that store a symbol's address in 4 or 8 bytes. On these machines debug information has no others, except
 * for the places of variables.
 */
static const struct absolute_types {
	unsigned machine, in_4, in_8;
} absolute_types[] = {
	{ ELF_X86_64, 10, 1 }, { ELF_386, 1, 0 },   { ELF_AARCH64, 258, 257 },
	{ ELF_ARM, 2, 0 },     { ELF_S390, 4, 22 }, { ELF_PPC64, 1, 38 },
};

bool elf_next_relocation(const struct elf *elf, const struct elf_section *section, struct cursor *table,
			 struct elf_relocation *relocation)
{
	unsigned type_bits = elf->word == 8 ? 32 : 8;
	uint64_t info;

	relocation->offset = cursor_uint(table, elf->word);
	info = cursor_uint(table, elf->word);
	relocation->symbol = info >> type_bits;
	relocation->type = (unsigned)bits_of(info, type_bits - 1, 0);
	relocation->addend = section->type == ELF_SECTION_RELA ? cursor_uint(table, elf->word) : 0;
	return !table->failed;
}

enum group { LASTING_CODE, INIT_CODE, DATA, NOT_LOADED };

static enum group group_of(const struct elf *elf, const struct elf_section *section)
{
	if (!(section->flags & ELF_SECTION_IS_LOADED))
		return NOT_LOADED;
	if (!(section->flags & ELF_SECTION_IS_CODE))
		return DATA;
	return str_starts(elf_section_name(elf, section), ".init") ? INIT_CODE : LASTING_CODE;
}

void elf_lay_out(struct elf *elf)
{
	uint64_t next = 0;

	for (enum group group = LASTING_CODE; group < NOT_LOADED; group++) {
		FOR_EACH (section, elf->sections.items, elf->sections.count) {
			if (group_of(elf, section) != group)
				continue;
			section->address = next + (section->alignment ? -next & (section->alignment - 1) : 0);
			next = section->address + section->size;
		}
	}
}

static const struct elf_section *relocations_of(const struct elf *elf, const struct elf_section *target)
{
	FOR_EACH (section, elf->sections.items, elf->sections.count)
		if ((section->type == ELF_SECTION_RELA || section->type == ELF_SECTION_REL) &&
		    elf_section_at(elf, section->info) == target)
			return section;
	return NULL;
}

static void store(char *to, size_t size, uint64_t value, bool big)
{
	char bytes[8];

	store64(bytes, value, big);
	memcpy(to, bytes + (big ? sizeof bytes - size : 0), size);
}

static const char *apply(struct elf *elf, const struct elf_section *section, const struct absolute_types *types,
			 struct buffer *bytes)
{
	struct cursor symbols = elf_section_bytes(elf, elf_section_of_type(elf, ELF_SECTION_SYMTAB));
	struct cursor table = elf_section_bytes(elf, section);
	struct str read = bytes_of(table);
	struct elf_relocation relocation;

	while (table.left && elf_next_relocation(elf, section, &table, &relocation)) {
		size_t size = relocation.type == types->in_4 ? 4 : 8;
		struct cursor symbol = from_offset(symbols, relocation.symbol * elf_symbol_size(elf));
		uint64_t value;

		if (!relocation.type || (relocation.type != types->in_4 && relocation.type != types->in_8))
			continue;
		value = elf_next_symbol(elf, &symbol).value + relocation.addend;
		if (symbol.failed || relocation.offset > bytes->len || size > bytes->len - relocation.offset)
			return "a relocation lies outside it, or names no symbol";
		if (section->type == ELF_SECTION_REL)
			value += load_uint(bytes->data + relocation.offset, size, elf->big);
		store(bytes->data + relocation.offset, size, value, elf->big);
	}
	mapping_release(elf->mapping, read);
	return table.failed ? "its relocations are cut short" : NULL;
}

const char *elf_relocate(struct elf *elf, struct elf_section *section)
{
	const struct elf_section *relocations = relocations_of(elf, section);
	struct cursor bytes = elf_part(elf, section->offset, section->size);

	if (!relocations)
		return NULL;
	if (!section->copy.data) {
		buffer_add(&section->copy, bytes.pos, bytes.left);
		mapping_release(elf->mapping, bytes_of(bytes));
	}
	for (size_t i = 0; i < COUNT_OF(absolute_types); i++)
		if (absolute_types[i].machine == elf->machine)
			return apply(elf, relocations, &absolute_types[i], &section->copy);
	return "the relocations of its machine are not known";
}
