#include "elf/binary.h"

struct elf *binary_debug_file(struct binary *binary)
{
	if (binary->find_debug_file)
		binary->find_debug_file(binary);
	binary->find_debug_file = NULL;
	return elf_is_open(&binary->debug) ? &binary->debug : NULL;
}

struct binary_section binary_section(struct binary *binary, const char *name)
{
	struct elf *elf = &binary->file;
	const struct elf_section *section = elf_section_named(elf, name);

	if ((!section || section->type == ELF_SECTION_NOBITS) && binary_debug_file(binary)) {
		elf = &binary->debug;
		section = elf_section_named(elf, name);
	}
	return (struct binary_section){ elf_section_bytes(elf, section), section ? section->address : 0 };
}

void binary_close(struct binary *binary)
{
	elf_close(&binary->file);
	elf_close(&binary->debug);
}
