/*
 * Address spaces over time. A space is the log of its maps, in which a later one hides what it overlaps, so any
 * earlier state is just a shorter log. A forked child refers to such a state of its parent and copies nothing.
 */
#ifndef STACK_MAPS_H
#define STACK_MAPS_H

#include "base/arena.h"
#include "base/interval_index.h"
#include "base/table.h"

#define KERNEL_PID (-1)

struct map {
	struct extent extent;
	uint64_t pgoff, since;
	struct object *object; /* NULL where something was taken away */
	bool is_executable;
};

/* One state of a space. All zeros has no maps. */
struct view {
	struct space *space;
	size_t count;
};

/* All zeros is an empty set. */
struct maps {
	struct table by_pid;
	struct arena arena;
	uint64_t space_count;
};

/* A time of NO_TIME means now. */
void maps_add(struct maps *maps, int64_t pid, struct map map);
/* Begins a new life of `pid`, with the maps of `inherited`. */
void maps_fork(struct maps *maps, int64_t pid, uint64_t time, struct view inherited);
struct view maps_view(const struct maps *maps, int64_t pid, uint64_t time);
void maps_free(struct maps *maps);

/* Views with the same number, which is below 2^61, have the same maps. */
uint64_t view_number(struct view view);
/* NULL if nothing is there. Valid until the next maps_add(). */
const struct map *view_find(struct view view, uint64_t address);

#endif
