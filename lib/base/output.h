/*
 * Buffered output to a descriptor. Ask for room once a line, write through the pointer, then commit.
 * A failed write ends the run: silently if the pipe was closed, otherwise with a message and status 2.
 */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include "base/buffer.h"
#include "base/escape.h"

struct output {
	struct buffer buffer;
	int fd; /* below 0: everything stays in the buffer */
	const char *name;
	bool has_widened_pipe;
};

void output_init(struct output *out, int fd, const char *name);
void output_flush(struct output *out);
/* Flushes and frees the buffer. The descriptor stays open. */
void output_finish(struct output *out);

static inline char *output_room(struct output *out, size_t n)
{
	if (UNLIKELY(n > out->buffer.capacity - out->buffer.len))
		output_flush(out);
	return buffer_room(&out->buffer, n);
}

static inline void output_commit(struct output *out, const char *end)
{
	buffer_commit(&out->buffer, end);
}

void output_bytes(struct output *out, const void *data, size_t len);
void output_escaped(struct output *out, struct str text, enum escape_style style);
/* For headings and summaries, not for hot paths. Text from the input goes through output_escaped(). */
void output_printf(struct output *out, const char *format, ...) PRINTF_LIKE(2, 3);

/* Writes all of it now, with the same treatment of failure. */
void write_fully(int fd, const char *name, const void *data, size_t len);

#endif
