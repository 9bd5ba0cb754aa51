/* ELF files of either word size and byte order. Only the tables that are asked for are read. */
#ifndef ELF_ELF_H
#define ELF_ELF_H

#include "elf/build_id.h"
#include "symbol/symtab.h"

enum { SECTION_SYMTAB = 2, SECTION_RELA = 4, SECTION_NOTE = 7, SECTION_NOBITS = 8, SECTION_DYNSYM = 11 };
enum {
	ELF_386 = 3,
	ELF_S390 = 22,
	ELF_ARM = 40,
	ELF_X86_64 = 62,
	ELF_AARCH64 = 183,
	ELF_RISCV = 243,
	ELF_LOONGARCH = 258
};

struct section {
	uint32_t name, type, link;
	uint64_t flags, address, offset, size;
};

/* A part of the file that is loaded, and the address that the symbols assume for it. */
struct segment {
	struct extent in_file;
	uint64_t address;
};

struct elf {
	int fd;
	uint64_t base, size; /* of the image in the file */
	size_t word;	     /* 4 or 8 */
	bool big;
	unsigned machine;
	struct build_id id;
	ARRAY(struct section) sections;
	ARRAY(struct segment) segments;
	struct buffer section_names;
};

/* Takes over the descriptor. False, with everything released, if that is no sound ELF file. */
bool elf_open(struct elf *elf, int fd, uint64_t base, uint64_t size);
void elf_close(struct elf *elf);

/* NULL if there is none. */
const struct section *elf_section_at(const struct elf *elf, uint64_t index);
const struct section *elf_section_named(const struct elf *elf, const char *name);
const struct section *elf_section_of_type(const struct elf *elf, uint32_t type);

/* Appends the section's bytes and a NUL to the buffer, and returns a cursor over the bytes. It may be NULL. */
struct cursor elf_read_section(const struct elf *elf, const struct section *section, struct buffer *to);

struct elf_symbol {
	uint32_t name;
	unsigned type, binding, section;
	uint64_t value, size;
};

static inline size_t elf_symbol_size(const struct elf *elf)
{
	return elf->word == 8 ? 24 : 16;
}

struct elf_symbol elf_next_symbol(const struct elf *elf, struct cursor *table);

/* Adds the symbols of .symtab and .dynsym. False if either is damaged or past the limit. */
bool elf_add_symbols(const struct elf *elf, struct symtab *table);
/* Adds NAME@plt for the entries of the procedure linkage table. The other symbols must be settled. */
void elf_add_plt(const struct elf *elf, struct symtab *table);

#endif
