/* Copies of records, for samples that must wait. All zeros is none. */
#ifndef STACK_INPUT_HELD_H
#define STACK_INPUT_HELD_H

#include "line/record.h"

#define HELD_LINES_MAX 16384 /* of one sample */

/* It is followed by all that the record points to. */
struct held {
	struct held *next;
	size_t size;
	struct record record;
	struct extra extras[];
};

struct held_list {
	struct held *first, *last;
	size_t count;
	struct held *spare;
};

void held_add(struct held_list *list, const struct record *record);
/* Empties it, but keeps the room of one record, as malloc() is slow at this size. */
void held_restart(struct held_list *list);
void held_clear(struct held_list *list);

#endif
