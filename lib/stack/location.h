/* What an address is called. Each location exists once and never changes, so its number can stand for it. */
#ifndef STACK_LOCATION_H
#define STACK_LOCATION_H

#include "base/buffer.h"
#include "base/intern.h"
#include "demangle/demangle.h"
#include "records/perf_kinds.h"
#include "symbol/search.h"

/* A function or a line of it, or all that has no name in one object. What is unknown or unwanted is NULL or 0. */
struct location {
	const struct interned *dso, *sym, *file, *build_id;
	const struct interned *defined_at; /* a file or an address that tells it from other functions of its name */
	const struct interned *srcline; /* "file:line", which locations_intern() adds if the set has `joins_srclines` */
	uint32_t line;
	uint32_t inline_depth; /* from 1 at the outermost inlined function; 0 for the real one */
	enum mode mode;
	bool is_jit;
	uint32_t number; /* its index in locations.list */
};

/* All zeros is an empty set. */
struct locations {
	/* The caller's to set. */
	bool demangles, joins_srclines;
	enum demangle_form form;

	struct demangler *demangler;
	struct intern names;  /* of objects, symbols, files and threads; a symbol's value is its demangled name */
	struct intern tuples; /* that the tables of all runs are grouped by */
	struct table by_hash;
	struct arena arena;
	ARRAY(const struct location *) list;
	struct buffer joined;
};

/* NULL for an empty name. */
const struct interned *locations_name(struct locations *locations, struct str name);
/* The same for a symbol, demangled unless raw names were asked for. */
const struct interned *locations_symbol(struct locations *locations, struct str name);
/* The three texts as one, until the next call. */
struct str locations_join(struct locations *locations, struct str first, struct str second, struct str third);
/* The one location that is like this, whose `number` is ignored. */
const struct location *locations_intern(struct locations *locations, const struct location *wanted);
/* The symbol or, as by stackcollapse-perf.pl, the object in brackets: "[libc.so.6]", "[unknown]". */
const struct interned *function_name(struct locations *locations, const struct location *location);
void locations_free(struct locations *locations);
/* Whether the object's name shows that a runtime made its code. */
bool is_jit_object_name(struct str dso);

/* `name` may be NULL. */
ALWAYS_INLINE void record_set_name(struct record *r, unsigned field, const struct interned *name)
{
	if (name)
		record_set_str(r, field, name->text);
}

#endif
