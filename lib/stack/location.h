/* What an address is called. Each location exists once and never changes, so its number can stand for it. */
#ifndef STACK_LOCATION_H
#define STACK_LOCATION_H

#include "base/intern.h"
#include "base/mem.h"
#include "records/perf_kinds.h"

/* A function, or all that has no name in one object. */
struct location {
	const struct interned *dso, *sym; /* NULL if unknown */
	enum mode mode;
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
struct location *locations_find(struct locations *locations, const struct interned *dso, const struct interned *sym,
				enum mode mode);
void locations_free(struct locations *locations);

/* What follows the last slash. */
struct span base_name(struct span path);

#endif
