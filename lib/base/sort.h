/* A stable sort by a number, several times as fast as qsort(). */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include "base/bytes.h"

struct keyed {
	uint64_t key;
	uint32_t item;
	uint32_t repeats; /* the caller's too */
};

void sort_keyed(struct keyed *items, size_t count);

#endif
