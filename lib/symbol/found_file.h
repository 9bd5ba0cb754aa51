/* An ELF file that a search has opened, with what tells it from other files. */
#ifndef SYMBOL_FOUND_FILE_H
#define SYMBOL_FOUND_FILE_H

#include <sys/stat.h>

#include "elf/elf.h"

/* All zeros is none. */
struct found_file {
	struct elf elf;
	char *path;
	struct stat status;
	uint32_t generation; /* of its inode; 0 if unknown */
};

/* Takes over the path, which may be NULL. False sets errno, to ENOEXEC if the file is there but unfit. */
bool found_file_open(struct found_file *file, char *path);
/* Closes the file unless it is the right one. */
bool found_file_keep_if(struct found_file *file, bool is_right);
/* What such an errno means, for a warning. */
const char *open_failure(int error);

#endif
