/* Which of many ranges holds an address. Where they overlap, the later one does. All zeros covers nothing. */
#ifndef BASE_INTERVAL_INDEX_H
#define BASE_INTERVAL_INDEX_H

#include "base/bytes.h"

#define NOT_COVERED UINT32_MAX

struct extent {
	uint64_t start, end; /* the end is not part of it */
};

/* Piece i reaches from starts[i] to starts[i + 1]. */
struct interval_index {
	uint64_t *starts;
	uint32_t *owners;
	size_t count;
};

/* An end past the top of the address space is cut off there. */
static inline struct extent extent_of(uint64_t start, uint64_t len)
{
	return (struct extent){ start, len > UINT64_MAX - start ? UINT64_MAX : start + len };
}

static inline bool extent_holds(struct extent extent, uint64_t address)
{
	return address >= extent.start && address < extent.end;
}

/* Each item is `size` bytes long and begins with a struct extent. */
void interval_index_build(struct interval_index *index, const void *items, size_t count, size_t size);
/* The item's index, or NOT_COVERED. */
uint32_t interval_index_find(const struct interval_index *index, uint64_t address);
void interval_index_free(struct interval_index *index);

#endif
