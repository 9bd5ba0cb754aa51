/* A section's bytes, unpacked and relocated the first time that they are asked for. */
#include "codec/decompress.h"
#include "elf/relocation.h"

#define UNPACKED_MAX (sizeof(size_t) > 4 ? (uint64_t)4096 * MIB : 512 * MIB)
/* All that deflate can reach. Debug information packs about 4 to 1, so only a bomb comes near. */
#define RATIO_MAX 1032
#define MINIDEBUG_MAX (256 * MIB)

enum { HEADER_ZLIB = 1, HEADER_ZSTD = 2 };

static const char *unpack(const struct elf *elf, struct elf_section *section, enum compression method, uint64_t size,
			  struct cursor packed)
{
	struct str bytes = bytes_of(packed);
	const char *error;

	if (packed.failed)
		return "its compression header is cut short";
	if (size > UNPACKED_MAX || size > MIB + (uint64_t)bytes.len * RATIO_MAX)
		return "it would unpack to more than the limit";
	buffer_room(&section->copy, 0);
	error = decompress(method, bytes, (size_t)size, &section->copy);
	mapping_release(elf->mapping, bytes);
	return error || section->copy.len == size ? error : "it unpacks to less than its stated size";
}

static const char *unpack_flagged(const struct elf *elf, struct elf_section *section, struct cursor bytes)
{
	uint32_t type = cursor_u32(&bytes);
	uint64_t size;

	cursor_skip(&bytes, elf->word - 4);
	size = cursor_uint(&bytes, elf->word);
	cursor_skip(&bytes, elf->word); /* ch_addralign */
	if (type != HEADER_ZLIB && type != HEADER_ZSTD)
		return "its compression is neither zlib nor zstd";
	return unpack(elf, section, type == HEADER_ZLIB ? COMPRESSION_ZLIB : COMPRESSION_ZSTD, size, bytes);
}

/* GNU's older form: "ZLIB" and a size that is big-endian in any file. */
static const char *unpack_zdebug(const struct elf *elf, struct elf_section *section, struct cursor bytes)
{
	uint64_t size;

	if (!str_is(cursor_bytes(&bytes, 4), "ZLIB"))
		return NULL;
	bytes.big = true;
	size = cursor_u64(&bytes);
	return unpack(elf, section, COMPRESSION_ZLIB, size, bytes);
}

static const char *prepare(struct elf *elf, struct elf_section *section)
{
	struct cursor bytes = elf_part(elf, section->offset, section->size);
	const char *error = NULL;

	if (bytes.failed)
		return "it lies past the end of the file";
	if (section->flags & ELF_SECTION_IS_COMPRESSED)
		error = unpack_flagged(elf, section, bytes);
	else if (str_starts(elf_section_name(elf, section), ".zdebug_"))
		error = unpack_zdebug(elf, section, bytes);
	if (!error && elf->is_relocatable && section->type == ELF_SECTION_PROGBITS &&
	    !(section->flags & ELF_SECTION_IS_LOADED))
		error = elf_relocate(elf, section);
	return error;
}

struct cursor elf_section_bytes(struct elf *elf, const struct elf_section *section)
{
	struct elf_section *own;

	if (!section || section->type == ELF_SECTION_NOBITS)
		return elf_part(elf, 0, 0);
	own = &elf->sections.items[section - elf->sections.items];
	if (!own->is_read) {
		own->is_read = true;
		own->problem = prepare(elf, own);
	}
	if (own->problem) {
		free(own->copy.data);
		own->copy = (struct buffer){ 0 };
		return elf_part(elf, UINT64_MAX, 0);
	}
	return own->copy.data ? cursor_over(own->copy.data, own->copy.len, elf->big)
			      : elf_part(elf, own->offset, own->size);
}

struct cursor elf_named_bytes(struct elf *elf, const char *name)
{
	return elf_section_bytes(elf, elf_section_named(elf, name));
}

struct cursor elf_linked_bytes(struct elf *elf, const struct elf_section *section)
{
	return elf_section_bytes(elf, section ? elf_section_at(elf, section->link) : NULL);
}

const char *elf_open_minidebug(struct elf *outer, struct elf *inner)
{
	const struct elf_section *section = elf_section_named(outer, ".gnu_debugdata");
	struct str packed = bytes_of(elf_section_bytes(outer, section));
	struct buffer image = { 0 };
	const char *error;

	*inner = (struct elf){ 0 };
	if (!packed.len)
		return section ? section->problem : NULL;
	error = decompress(compression_of(packed), packed, MINIDEBUG_MAX, &image);
	mapping_release(outer->mapping, packed);
	if (!error)
		return elf_open_image(inner, image) ? NULL : "it holds no ELF file";
	free(image.data);
	return error;
}
