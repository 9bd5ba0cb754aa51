/* A file that a running process writes, and that may appear late, grow or be replaced while samples are read. */
#ifndef SYMBOL_WATCHED_FILE_H
#define SYMBOL_WATCHED_FILE_H

#include <sys/stat.h>

#include "base/mem.h"
#include "symbol/search.h"

/* All zeros has no paths. */
struct watched_file {
	ARRAY(char *) paths; /* where it may be, the best first */
	uint64_t inode;	     /* that it must have; 0 for any */
	const char *path;    /* where it was last seen; NULL if it never was */
	struct stat status;
	int error;	  /* why it was not seen; ESTALE for another inode */
	uint64_t seen_at; /* one more than the bytes of input that had been read at the last look */
};

/* Takes over the path, which may be NULL. */
void watched_file_add_path(struct watched_file *file, char *path);
/* A descriptor to be closed, if the file is new or has changed; else -1. */
int watched_file_open_changed(struct watched_file *file, const struct diag *diag);
void watched_file_free(struct watched_file *file);

/* Code is named before it runs, so a look is due only when more input has come. */
static inline bool watched_file_is_due(const struct watched_file *file, const struct diag *diag)
{
	return file->seen_at != diag->bytes_read + 1;
}

#endif
