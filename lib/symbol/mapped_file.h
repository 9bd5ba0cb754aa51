/* Finding the very ELF file that was mapped. A doubtful one is never used. */
#ifndef SYMBOL_MAPPED_FILE_H
#define SYMBOL_MAPPED_FILE_H

#include "symbol/found_file.h"
#include "symbol/search.h"

#define VDSO_NAME "[vdso]"
#define CLOCK_OFFSET_NS 50000000 /* how far the scheduler's clock may be from ours */

/* What a map's own record says of its file, beside the path. Zero where it does not. */
struct file_identity {
	uint64_t inode, generation;
	struct build_id id;
	uint32_t rewrites; /* that were noticed before this map */
	bool is_32_bit;	   /* for the vdso, of which a kernel has several */
};

/* What the whole recording says of a path, whichever file was there. */
struct path_facts {
	struct build_id id; /* of the file that perf found there in the end */
	bool held_several_files;
	bool shares_base_name; /* with another path */
};

struct mapped_file {
	const char *path; /* without the " (deleted)" that the kernel may have added */
	int64_t pid;	  /* of a process that mapped it */
	struct file_identity identity;
	struct path_facts facts;
	struct extent extent; /* of one of that process's maps of it */
};

/* Returns NULL or, to be freed, why it was not found, what would help and what was tried. */
char *mapped_file_find(const struct symbol_search *search, const struct mapped_file *wanted, struct found_file *found);
/*
 * A file that is written in place keeps its inode. Maps before the time that this returns had other contents.
 * `used` is of the file that was found, or NULL.
 */
uint64_t mapped_file_rewritten_at(const struct symbol_search *search, const struct mapped_file *wanted,
				  const struct stat *used);
/* Whether a search that has failed for another process could go otherwise for this one. */
bool mapped_file_has_own_root(const struct symbol_search *search, int64_t pid);

/* `perf inject --jit` makes such a file for each function. */
static inline bool is_injected_jit_file(struct str path)
{
	return str_starts(base_name(path), "jitted-");
}

#endif
