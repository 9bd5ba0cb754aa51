/*
 * The bounds-checked way to read input bytes. The first failure sticks: later reads give 0 or nothing,
 * so read a whole structure and then test `failed` once. A loop over a count from the input tests it too.
 */
#ifndef BASE_CURSOR_H
#define BASE_CURSOR_H

#include "base/bytes.h"

struct cursor {
	const uint8_t *pos;
	size_t left; /* 0 after a failure */
	bool big;
	bool failed;
};

static inline struct cursor cursor_over(const void *data, size_t size, bool big)
{
	return (struct cursor){ data ? data : "", size, big, false };
}

static inline void cursor_fail(struct cursor *c)
{
	c->failed = true;
	c->left = 0;
}

/* Steps over n bytes. False if there are fewer, and always after a failure. */
static inline bool cursor_skip(struct cursor *c, uint64_t n)
{
	if (UNLIKELY(n > c->left)) {
		cursor_fail(c);
		return false;
	}
	c->pos += (size_t)n;
	c->left -= (size_t)n;
	return n || !c->failed;
}

/* `size` is 1, 2, 4 or 8. */
static inline uint64_t cursor_uint(struct cursor *c, size_t size)
{
	const uint8_t *at = c->pos;

	return cursor_skip(c, size) ? load_uint(at, size, c->big) : 0;
}

static inline uint8_t cursor_u8(struct cursor *c)
{
	return (uint8_t)cursor_uint(c, 1);
}

static inline uint16_t cursor_u16(struct cursor *c)
{
	return (uint16_t)cursor_uint(c, 2);
}

static inline uint32_t cursor_u32(struct cursor *c)
{
	return (uint32_t)cursor_uint(c, 4);
}

static inline uint64_t cursor_u64(struct cursor *c)
{
	return cursor_uint(c, 8);
}

static inline struct str cursor_bytes(struct cursor *c, uint64_t n)
{
	const char *at = (const char *)c->pos;

	return (struct str){ at, cursor_skip(c, n) ? (size_t)n : 0 };
}

/* A cursor narrowed to the next n bytes, which this one steps over. */
static inline struct cursor cursor_part(struct cursor *c, uint64_t n)
{
	struct str part = cursor_bytes(c, n);

	return (struct cursor){ (const uint8_t *)part.data, part.len, c->big, c->failed };
}

/* A count from the input, if that many items of at least `size` bytes can follow; otherwise 0 and a failure. */
static inline size_t cursor_count(struct cursor *c, uint64_t count, size_t size)
{
	if (count <= c->left / size)
		return (size_t)count;
	cursor_fail(c);
	return 0;
}

/* A C string in a field of n bytes. */
static inline struct str cursor_text(struct cursor *c, uint64_t n)
{
	struct str field = cursor_bytes(c, n);

	return str_to_nul(field.data, field.len);
}

/* A C string and its NUL, which must be there. */
static inline struct str cursor_string(struct cursor *c)
{
	struct str text = str_to_nul(c->pos, c->left);

	return cursor_text(c, (uint64_t)text.len + 1);
}

/* These look into a table at an offset or an index from the input. What lies outside it is 0, empty or `failed`. */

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
