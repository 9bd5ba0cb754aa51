#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/mem.h"

/* Blocks begin small, as most arenas stay so, and each page that is cleared costs a short run some microseconds. */
#define BLOCK_SIZE_FIRST KIB
#define BLOCK_SIZE_MAX (32 * KIB)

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
	if (size > BLOCK_SIZE_MAX / 4)
		return add_block(arena, size);
	size = size ? (size + 7) & ~(size_t)7 : 8;
	if (size > arena->left) {
		arena->block_size = size_min(2 * arena->block_size + BLOCK_SIZE_FIRST, BLOCK_SIZE_MAX);
		arena->left = size > arena->block_size ? size : arena->block_size;
		arena->next = add_block(arena, arena->left);
	}
	arena->next += size;
	arena->left -= size;
	return arena->next - size;
}

struct str arena_copy(struct arena *arena, struct str text)
{
	char *copy = arena_alloc(arena, text.len + 1);

	if (text.len)
		memcpy(copy, text.data, text.len);
	return (struct str){ copy, text.len };
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	va_list args;
	size_t size;
	char *text;

	va_start(args, format);
	size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
	va_end(args);
	va_start(args, format);
	vsnprintf(text = arena_alloc(arena, size), size, format, args);
	va_end(args);
	return text;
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
