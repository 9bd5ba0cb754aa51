/* Many small allocations with one owner, freed in one step. All zeros is an empty arena. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/bytes.h"

struct arena {
	struct arena_block *blocks;
	char *next;
	size_t left, block_size;
};

/* Zeroed, aligned for 64-bit values, and never moved. */
__attribute__((returns_nonnull)) void *arena_alloc(struct arena *arena, size_t size);
/* The copy is followed by a NUL. */
struct str arena_copy(struct arena *arena, struct str text);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
void arena_free(struct arena *arena);

#endif
