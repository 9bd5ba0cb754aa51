/* Bytes that grow at their end. All zeros is an empty buffer; release with free(buffer.data). */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/mem.h"

struct buffer {
	char *data;
	size_t len, capacity;
};

/* The end of the buffer, with space for n bytes there. Earlier bytes may move. */
static inline char *buffer_room(struct buffer *b, size_t n)
{
	if (UNLIKELY(!b->data || n > b->capacity - b->len))
		b->data = mem_grow(b->data, &b->capacity, b->len + n, 1);
	return b->data + b->len;
}

/* Keeps what was written from buffer_room() up to `end`. */
static inline void buffer_commit(struct buffer *b, const char *end)
{
	b->len = (size_t)(end - b->data);
}

static inline void buffer_add(struct buffer *b, const void *data, size_t n)
{
	char *to = buffer_room(b, n);

	if (n)
		memcpy(to, data, n);
	b->len += n;
}

static inline struct str buffer_str(const struct buffer *b)
{
	return b->data ? (struct str){ b->data, b->len } : str_of("");
}

#endif
