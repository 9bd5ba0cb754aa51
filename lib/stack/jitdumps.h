/* The jitdumps of a process and its ancestors, which may change while samples are read. */
#ifndef STACK_JITDUMPS_H
#define STACK_JITDUMPS_H

#include "stack/objects.h"

struct dumped_code {
	struct object *own;  /* the process's nearest dump; NULL if it has none */
	struct object *dump; /* that has the code: the same, or an ancestor's */
	struct jitdump_match match;
};

/* The code that was at an address of `map` at that time. */
struct dumped_code jitdumps_find(struct objects *objects, struct view view, const struct map *map, uint64_t address,
				 uint64_t time);
/* Reads what has been added to the file, if more input has come since the last look. */
void jitdumps_update(struct objects *objects, struct object *object);

/* The entry among the view's maps of its nearest jitdump, or NULL. */
static inline const struct map *jitdump_entry(const struct objects *objects, struct view view)
{
	const struct map *entry = objects->jitdumps.count ? view_find(view, JITDUMP_ADDRESS) : NULL;

	return entry && entry->object->kind == OBJECT_JITDUMP ? entry : NULL;
}

#endif
