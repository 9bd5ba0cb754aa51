/*
 * ASan maps, faults in and unmaps each large block, which takes longer than decoding a small input. The linker's --wrap
 * sends the program's calls here. A block is reused only at its exact size and in a later run, and is poisoned until
 * then, so overflows, uses after free, double frees and leaks are all still found.
 */
#include "recycle.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define SMALLEST ((size_t)16 << 10)
#define LARGEST ((size_t)2 << 20)
#define SPARES_MAX 256
#define IDLE_RUNS_MAX 32

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the names are the linker's and ASan's. */
void __asan_poison_memory_region(const volatile void *start, size_t size);
void __asan_unpoison_memory_region(const volatile void *start, size_t size);
int __asan_address_is_poisoned(const volatile void *address);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void __real_free(void *block), __wrap_free(void *block);

static struct spare {
	void *block;
	size_t size;
	uint64_t freed_in_run;
} spares[SPARES_MAX];
static size_t spare_count;
static uint64_t run;

static void *take_spare(size_t index)
{
	struct spare spare = spares[index];

	spares[index] = spares[--spare_count];
	spares[spare_count].block = NULL; /* or a leak of that block would seem reachable */
	__asan_unpoison_memory_region(spare.block, spare.size);
	return spare.block;
}

static void *reuse(size_t size)
{
	for (size_t i = 0; size >= SMALLEST && i < spare_count; i++)
		if (spares[i].size == size && spares[i].freed_in_run < run)
			return take_spare(i);
	return NULL;
}

/* A spare that is freed or resized was freed before. */
static size_t live_size(void *block)
{
	size_t size = block ? malloc_usable_size(block) : 0;

	if (size && __asan_address_is_poisoned(block))
		abort();
	return size;
}

void recycle_begin_run(void)
{
	run++;
	for (size_t i = spare_count; i--;)
		if (run - spares[i].freed_in_run > IDLE_RUNS_MAX)
			__real_free(take_spare(i));
}

void *__wrap_realloc(void *old, size_t size)
{
	size_t old_size = live_size(old);
	void *block = reuse(size);

	if (!block)
		return __real_realloc(old, size);
	if (old)
		memcpy(block, old, old_size < size ? old_size : size);
	__wrap_free(old);
	return block;
}

void *__wrap_calloc(size_t count, size_t size)
{
	size_t bytes;
	void *block = __builtin_mul_overflow(count, size, &bytes) ? NULL : reuse(bytes);

	return block ? memset(block, 0, bytes) : __real_calloc(count, size);
}

void __wrap_free(void *block)
{
	size_t size = live_size(block);

	if (size < SMALLEST || size > LARGEST || spare_count == SPARES_MAX) {
		__real_free(block);
		return;
	}
	__asan_poison_memory_region(block, size);
	spares[spare_count++] = (struct spare){ block, size, run };
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
