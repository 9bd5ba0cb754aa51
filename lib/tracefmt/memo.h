/*
 * The text that a part of a format gave for some values of its one field. A task's state or a set of GFP flags takes
 * many steps to spell, and a trace has only a few of each.
 */
#ifndef TRACEFMT_MEMO_H
#define TRACEFMT_MEMO_H

#include "base/table.h"

#define MEMO_BITS 5

struct memo_entry {
	char text[54];
	uint8_t len;
	bool is_used;
	uint64_t number;
};

/* All zeros is empty. */
struct memo {
	struct memo_entry entries[1 << MEMO_BITS];
	const char *start; /* of the text that is being made */
};

static inline struct memo_entry *memo_entry_for(struct memo *memo, uint64_t number)
{
	return &memo->entries[number * GOLDEN_RATIO >> (64 - MEMO_BITS)];
}

/* Keeps what lies from memo->start to `end`, unless it is too long. */
static inline void memo_keep(struct memo *memo, uint64_t number, const char *end)
{
	struct memo_entry *entry = memo_entry_for(memo, number);
	size_t len = (size_t)(end - memo->start);

	if (len > sizeof entry->text)
		return;
	memcpy(entry->text, memo->start, len);
	entry->len = (uint8_t)len;
	entry->is_used = true;
	entry->number = number;
}

#endif
