/* A set of byte strings, each kept once and numbered from 0 as it arrives. All zeros is an empty set. */
#ifndef BASE_INTERN_H
#define BASE_INTERN_H

#include "base/arena.h"
#include "base/table.h"

struct interned {
	struct str text; /* aligned to 8 and followed by a NUL */
	size_t number;
	void *value; /* the caller's; NULL at first */
};

struct intern {
	struct table table;
	struct arena arena;
};

uint64_t hash_bytes(struct str bytes);
/* The entry for this text, added if it is new. Entries never move. */
struct interned *intern_add(struct intern *set, struct str text);
struct interned *intern_find(const struct intern *set, struct str text);
void intern_free(struct intern *set);

#endif
