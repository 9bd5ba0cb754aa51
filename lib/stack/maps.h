/*
 * Address spaces over time. A space is the log of its maps, in which a later one hides what it overlaps, so any
 * earlier state is just a shorter log. A forked child refers to such a state of its parent and copies nothing.
 */
#ifndef STACK_MAPS_H
#define STACK_MAPS_H

#include "base/interval_index.h"
#include "base/table.h"

#define KERNEL_PID (-1)
/* So many exited processes are kept in any case, for samples that come late. */
#define EXITED_KEPT 4096

struct map {
	struct extent extent;
	uint64_t pgoff, since;
	struct object *object; /* NULL where something was taken away */
	int32_t pid;	       /* of the process that made it */
	uint16_t image;	       /* counts the execs of that process and its ancestors */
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
	uint64_t space_count;
	struct space *first_exited, *last_exited;
	size_t exited_count;
	bool tells_heirs_apart;	  /* a child that has no map of its own yet does not share its parent's view */
	uint64_t forgotten_until; /* the last time at which a forgotten process was alive; 0 if there is none */
};

/* A time of NO_TIME means now. */
void maps_add(struct maps *maps, int64_t pid, struct map map);
/* Begins a new life of `pid`, with the maps that `parent` has now. */
void maps_fork(struct maps *maps, int64_t pid, int64_t parent, uint64_t time);
/* The maps that follow are of another program. */
void maps_exec(struct maps *maps, int64_t pid);
/* A process has exited when its first thread has, and all the others that were added. */
void maps_add_thread(struct maps *maps, int64_t pid);
void maps_exit(struct maps *maps, int64_t pid, int64_t tid, uint64_t time);
/* Forgets a process that exited before `time`, if too many are kept, and returns its pid; else -1. */
int64_t maps_forget_one(struct maps *maps, uint64_t time);
/* Valid until the next change. */
struct view maps_view(const struct maps *maps, int64_t pid, uint64_t time);
/* Whether the process has that same view at every later time, as far as the maps know now. */
bool maps_view_lasts(const struct maps *maps, int64_t pid, uint64_t time);
void maps_free(struct maps *maps);

/* Views with the same number have the same maps. */
uint64_t view_number(struct view view);
/* NULL if nothing is there. Valid until the next change. */
const struct map *view_find(struct view view, uint64_t address);
/* The state just before one of the view's maps was added. */
struct view view_before(struct view view, const struct map *map);
/* Takes the newest map out of the view. NULL if it has none. */
const struct map *view_take_newest(struct view *view);

/* Whose a view is, and what that process began with. */
struct lineage {
	int64_t pid;   /* 0 if the view stands for many ancestors */
	uint64_t fork; /* the time; 0 if it is unknown */
	struct view inherited;
};

/* The view must have a space. */
struct lineage view_lineage(struct view view);

#endif
