/* A file mapped into memory: it holds no descriptor, and only the pages that are touched cost anything. */
#ifndef BASE_MAPPING_H
#define BASE_MAPPING_H

#include <signal.h>

#include "base/bytes.h"

struct mapping {
	struct str bytes;		  /* another process may change them at any time, so check each read */
	volatile sig_atomic_t has_shrunk; /* a read went past the file's new end, and got zeros */
	struct mapping *next;
};

/* NULL, with errno set, on failure. */
struct mapping *mapping_open(int fd, uint64_t size);
/* Maps the pages of a part that is about to be read. The CPU ignores a prefetch from a page that is not mapped yet. */
void mapping_populate(struct str part);
/* Gives back the pages of a part that has been read. It can still be read again. */
void mapping_release(const struct mapping *mapping, struct str part);
void mapping_close(struct mapping *mapping);

#endif
