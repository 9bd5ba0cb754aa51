/* Finding the very ELF file that was mapped, and its separate debug file. A doubtful one is never used. */
#ifndef SYMBOL_FILES_H
#define SYMBOL_FILES_H

#include "elf/binary.h"
#include "symbol/search.h"
#include "symbol/symtab.h"

#define VDSO_NAME "[vdso]"

/* What the recording knows of a file, beside its path. Zero where it does not. */
struct file_identity {
	uint64_t inode, generation;
	struct build_id id;
	bool is_32_bit; /* for the vdso, of which a kernel has several */
};

struct object_file {
	struct binary binary;
	const struct symbol_search *search;
	const char *path;
	bool has_read_symbols;
	struct symtab symbols;
};

/* These return NULL, or why they failed and what would help, for a warning. */
const char *object_file_open(struct object_file *file, const struct symbol_search *search, const char *path,
			     const struct file_identity *identity);
const char *object_file_read_symbols(struct object_file *file);
void object_file_close(struct object_file *file);

#endif
