/* Programs that put their code on large pages: anonymous memory with the same bytes takes the place of the file. */
#ifndef STACK_REPLACED_MAP_H
#define STACK_REPLACED_MAP_H

#include "stack/objects.h"

/* The file's map that this anonymous one stands for at the address, or NULL. The file has been found. */
const struct map *replaced_file_map(struct objects *objects, struct view view, const struct map *anonymous,
				    uint64_t address);

#endif
