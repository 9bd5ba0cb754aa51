/* Copies of records, for samples that must wait. All zeros is none. */
#ifndef STACK_INPUT_HELD_H
#define STACK_INPUT_HELD_H

#include "base/mem.h"
#include "line/record.h"

#define HELD_LINES_MAX 16384 /* of one sample */

/* It is followed by all that the record points to. */
struct held {
	size_t size;
	struct record record;
	struct extra extras[];
};

/* Set `count` to 0 to empty it. The room of its records is used again, as malloc() is slow at this size. */
struct held_list {
	ARRAY(struct held *) rooms;
	size_t count;
};

void held_add(struct held_list *list, const struct record *record);
void held_free(struct held_list *list);

static inline const struct record *held_at(const struct held_list *list, size_t index)
{
	return &list->rooms.items[index]->record;
}

#endif
