/* Reading a table at an offset or an index from the input. What lies outside it is 0, empty or `failed`. */
#ifndef ELF_LOOKUP_H
#define ELF_LOOKUP_H

#include "base/cursor.h"

static inline struct cursor from_offset(struct cursor table, uint64_t offset)
{
	cursor_skip(&table, offset);
	return table;
}

/* `size` is 1, 2, 4 or 8. */
static inline uint64_t number_at(struct cursor table, uint64_t index, size_t size)
{
	cursor_skip(&table, index * size);
	return cursor_uint(&table, size);
}

/* A C string, cut to `most` bytes or at the table's end. */
static inline struct str text_at(struct cursor table, uint64_t offset, size_t most)
{
	cursor_skip(&table, offset);
	return str_to_nul(table.pos, size_min(table.left, most));
}

static inline struct str bytes_of(struct cursor table)
{
	return (struct str){ (const char *)table.pos, table.left };
}

#endif
