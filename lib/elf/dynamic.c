#include "elf/dynamic.h"

#define SECTION_DYNAMIC 6
#define TAG_NEEDED 1

bool elf_needs_library(struct elf *elf, struct str file_name)
{
	const struct elf_section *section = elf_section_of_type(elf, SECTION_DYNAMIC);
	struct cursor names = elf_section_bytes(elf, section ? elf_section_at(elf, section->link) : NULL);

	for (struct cursor entries = elf_section_bytes(elf, section); entries.left;) {
		uint64_t tag = cursor_uint(&entries, elf->word), value = cursor_uint(&entries, elf->word);
		struct cursor text = names;
		struct str needed;

		if (tag != TAG_NEEDED || !cursor_skip(&text, value))
			continue;
		needed = str_to_nul(text.pos, size_min(text.left, file_name.len + 1));
		if (needed.len &&
		    str_equal(needed, (struct str){ file_name.data, size_min(needed.len, file_name.len) }) &&
		    (needed.len == file_name.len || file_name.data[needed.len] == '.'))
			return true;
	}
	return false;
}
