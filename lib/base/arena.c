#include "base/arena.h"

#include "base/mem.h"

#define BLOCK_SIZE (32 * KIB)

struct arena_block {
	struct arena_block *next;
	uint64_t data[];
};

static char *add_block(struct arena *arena, size_t size)
{
	struct arena_block *block = mem_zeroed(1, sizeof *block + size);

	block->next = arena->blocks;
	arena->blocks = block;
	return (char *)block->data;
}

void *arena_alloc(struct arena *arena, size_t size)
{
	if (size > BLOCK_SIZE / 4)
		return add_block(arena, size);
	size = size ? (size + 7) & ~(size_t)7 : 8;
	if (size > arena->left) {
		arena->next = add_block(arena, BLOCK_SIZE);
		arena->left = BLOCK_SIZE;
	}
	arena->next += size;
	arena->left -= size;
	return arena->next - size;
}

struct span arena_copy(struct arena *arena, struct span text)
{
	char *copy = arena_alloc(arena, text.len + 1);

	if (text.len)
		memcpy(copy, text.data, text.len);
	return (struct span){ copy, text.len };
}

void arena_free(struct arena *arena)
{
	while (arena->blocks) {
		struct arena_block *block = arena->blocks;

		arena->blocks = block->next;
		free(block);
	}
	*arena = (struct arena){ 0 };
}
