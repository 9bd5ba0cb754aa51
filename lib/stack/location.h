/* What an address is called. Each location exists once and never changes, so its number can stand for it. */
#ifndef STACK_LOCATION_H
#define STACK_LOCATION_H

#include "base/intern.h"
#include "base/mem.h"
#include "records/perf_kinds.h"

/* A function or a line of it, or all that has no name in one object. What is unknown or unwanted is NULL or 0. */
struct location {
	const struct interned *dso, *sym, *file, *build_id;
	uint32_t line;
	uint32_t inline_depth; /* from 1 at the outermost inlined function; 0 for the real one */
	enum mode mode;
	bool is_jit;
	uint32_t number; /* its index in locations.list */
};

/* All zeros is an empty set. */
struct locations {
	struct intern names; /* of objects, symbols and threads */
	struct intern set;
	ARRAY(const struct location *) list;
};

/* NULL for an empty name. */
const struct interned *locations_name(struct locations *locations, struct span name);
/* The one location that is like this, whose `number` is ignored. */
const struct location *locations_intern(struct locations *locations, struct location wanted);
const struct location *locations_find(struct locations *locations, const struct interned *dso,
				      const struct interned *sym, enum mode mode);
void locations_free(struct locations *locations);

/* What follows the last slash. */
struct span base_name(struct span path);

#endif
