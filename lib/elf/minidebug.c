#include "elf/minidebug.h"

#include "codec/decompress.h"

#define IMAGE_MAX (256 * MIB)

const char *elf_open_minidebug(struct elf *outer, struct elf *inner)
{
	const struct elf_section *section = elf_section_named(outer, ".gnu_debugdata");
	struct cursor bytes = elf_section_bytes(outer, section);
	struct str packed = cursor_bytes(&bytes, bytes.left);
	struct buffer image = { 0 };
	const char *error;

	*inner = (struct elf){ 0 };
	if (!packed.len)
		return section ? section->problem : NULL;
	error = decompress(compression_of(packed), packed, IMAGE_MAX, &image);
	mapping_release(outer->mapping, packed);
	if (!error)
		return elf_open_image(inner, image) ? NULL : "it holds no ELF file";
	free(image.data);
	return error;
}
