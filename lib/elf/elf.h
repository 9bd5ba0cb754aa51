/* ELF files of either word size and byte order. Only what is asked for is read. */
#ifndef ELF_ELF_H
#define ELF_ELF_H

#include "base/buffer.h"
#include "base/cursor.h"
#include "base/interval_index.h"
#include "base/mapping.h"
#include "elf/build_id.h"

enum { ELF_SEGMENT_LOAD = 1, ELF_SEGMENT_NOTE = 4 };
enum {
	ELF_SECTION_PROGBITS = 1,
	ELF_SECTION_SYMTAB,
	ELF_SECTION_RELA = 4,
	ELF_SECTION_DYNAMIC = 6,
	ELF_SECTION_NOTE,
	ELF_SECTION_NOBITS,
	ELF_SECTION_REL,
	ELF_SECTION_DYNSYM = 11
};
enum { ELF_SECTION_IS_LOADED = 2, ELF_SECTION_IS_CODE = 4, ELF_SECTION_IS_COMPRESSED = 0x800 };
enum {
	ELF_386 = 3,
	ELF_PPC64 = 21,
	ELF_S390 = 22,
	ELF_ARM = 40,
	ELF_X86_64 = 62,
	ELF_AARCH64 = 183,
	ELF_RISCV = 243,
	ELF_LOONGARCH = 258
};

struct elf_section {
	uint32_t name, type, link, info;
	uint64_t flags, address, offset, size, alignment;

	/* Set by elf_section_bytes(). */
	bool is_read;
	struct buffer copy;  /* if the bytes in the file do not serve as they are */
	const char *problem; /* why it failed */
};

struct elf_segment {
	uint32_t type;
	struct extent in_file;
	uint64_t address, memory_size;
	bool is_code;
};

/* All zeros is a closed file. */
struct elf {
	struct str image;
	struct mapping *mapping; /* NULL if the image is on the heap */
	size_t word;		 /* 4 or 8 */
	bool big;
	bool is_relocatable; /* like a kernel module; its sections and symbols have the addresses of elf_lay_out() */
	unsigned machine;
	uint64_t entry;
	struct build_id id;
	ARRAY(struct elf_section) sections;
	ARRAY(struct elf_segment) segments;
	struct cursor section_names;
};

/* The descriptor may be closed afterwards. False sets errno, to ENOEXEC if that is no sound ELF file. */
bool elf_open(struct elf *elf, int fd, uint64_t size);
/* Takes over the bytes, also if it fails. */
bool elf_open_image(struct elf *elf, struct buffer image);
void elf_close(struct elf *elf);

static inline bool elf_is_open(const struct elf *elf)
{
	return elf->image.len;
}

/* The address that the file's own tables use for an offset in it. False if that part is not loaded. */
bool elf_address_of(const struct elf *elf, uint64_t offset, uint64_t *address);
/* The loaded bytes from such an address to the end of its segment; `failed` if there are none. */
struct cursor elf_bytes_at(const struct elf *elf, uint64_t address);

/* NULL if there is none. The name .debug_X also finds .zdebug_X. */
const struct elf_section *elf_section_at(const struct elf *elf, uint64_t index);
const struct elf_section *elf_section_named(const struct elf *elf, const char *name);
const struct elf_section *elf_section_of_type(const struct elf *elf, uint32_t type);

static inline bool elf_has_symtab(const struct elf *elf)
{
	return elf_section_of_type(elf, ELF_SECTION_SYMTAB);
}

/* Cut to 256 bytes. */
struct str elf_section_name(const struct elf *elf, const struct elf_section *section);
/* Whether elf_section_named() would accept it. */
bool elf_section_is(const struct elf *elf, const struct elf_section *section, const char *name);

/* A part of the file as it is; `failed` if it lies outside. */
struct cursor elf_part(const struct elf *elf, uint64_t offset, uint64_t size);
/*
 * Unpacked and, if it is debug information, relocated. They last until elf_close(). Empty if `section` is NULL or has
 * no bytes, and `failed` if it is damaged.
 */
struct cursor elf_section_bytes(struct elf *elf, const struct elf_section *section);
/* The same of the section with that name, and of the one that a section links to, such as its strings. */
struct cursor elf_named_bytes(struct elf *elf, const char *name);
struct cursor elf_linked_bytes(struct elf *elf, const struct elf_section *section);

/*
 * .gnu_debugdata, or MiniDebugInfo, is a small ELF file, packed with xz, whose .symtab has what .dynsym lacks.
 * Leaves `inner` closed if there is none. Returns why it could not be opened, or NULL.
 */
const char *elf_open_minidebug(struct elf *outer, struct elf *inner);
/* Whether the file is linked with that library, whose name may have more of a version than the link has. */
bool elf_needs_library(struct elf *elf, struct str file_name);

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

#endif
