/* Allocation that cannot fail: running out of memory ends the run with status 2. Release with free(). */
#ifndef BASE_MEM_H
#define BASE_MEM_H

#include <stdlib.h>

#include "base/bytes.h"

__attribute__((returns_nonnull)) void *mem_resize(void *old, size_t count, size_t size);
__attribute__((returns_nonnull)) void *mem_zeroed(size_t count, size_t size);
/* The same for a hash table. A page of zeros that is read before it is written would cost two faults, not one. */
__attribute__((returns_nonnull)) void *mem_for_slots(size_t count, size_t size);
__attribute__((returns_nonnull)) char *mem_printf(const char *format, ...) PRINTF_LIKE(1, 2);
/* For a call that has failed: ends the run if errno says that memory ran out, and otherwise leaves errno alone. */
void mem_check_errno(void);
__attribute__((returns_nonnull)) void *mem_grow(void *items, size_t *capacity, size_t needed, size_t size);

/* A growing array. All zeros is an empty one. */
#define ARRAY(type)                                                                                                    \
	struct {                                                                                                       \
		__typeof__(type) *items;                                                                               \
		size_t count, capacity;                                                                                \
	}

/* Makes room for n items in all. Items may move. */
#define ARRAY_RESERVE(a, n)                                                                                            \
	((a)->items = (a)->items && (n) <= (a)->capacity                                                               \
			      ? (a)->items                                                                             \
			      : mem_grow((a)->items, &(a)->capacity, n, sizeof *(a)->items))

/* Appends an item and returns its address, for the caller to fill. */
#define ARRAY_ADD(a) (ARRAY_RESERVE(a, (a)->count + 1), &(a)->items[(a)->count++])

#endif
