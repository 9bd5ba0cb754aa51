/* Files other than the main input: temporary ones, and those whose names may come from the input. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <sys/stat.h>

#include "base/buffer.h"

#define TEMPORARY_NAME "a temporary file in $TMPDIR"

/* A file without a name in $TMPDIR, or /tmp. Failure ends the run with status 2. */
int file_open_temporary(void);

/* Opens a regular file for reading, and never a device or a FIFO. Returns -1 and sets errno on failure. */
int file_open_regular(const char *path, uint64_t *size);

/* How many inputs may stay open at once. It raises the limit on descriptors as far as it can. */
size_t file_open_inputs_max(void);

/* Reads up to len bytes at an offset. Fewer come back at the end of the file (errno 0) or on an error. */
size_t file_read_at(int fd, uint64_t offset, void *to, size_t len);

/* Appends all of a regular file, and a NUL that is not counted. Past `limit` bytes errno is EFBIG. */
bool file_load(const char *path, size_t limit, struct buffer *to);

bool file_is_in_tracefs(int fd);

static inline bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
