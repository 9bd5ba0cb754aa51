/* A program or library, with its separate debug file if it has one. It owns the bytes of their sections. */
#ifndef ELF_BINARY_H
#define ELF_BINARY_H

#include "elf/elf.h"

struct binary {
	struct elf file, debug;
	/* Opens `debug` if it can. It runs once, when something is first missed in `file`. May be NULL. */
	void (*find_debug_file)(struct binary *binary);
};

struct binary_section {
	struct cursor bytes; /* empty if there is no such section, and `failed` if it is damaged */
	uint64_t address;
};

/* NULL if there is none. */
struct elf *binary_debug_file(struct binary *binary);
/* From the file or, if that lacks the bytes, from its debug file. They last until binary_close(). */
struct binary_section binary_section(struct binary *binary, const char *name);
void binary_close(struct binary *binary);

#endif
