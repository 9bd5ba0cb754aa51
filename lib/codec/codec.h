/* What decompress.c needs of a format that files come in. */
#ifndef CODEC_CODEC_H
#define CODEC_CODEC_H

#include "base/cursor.h"
#include "base/input.h"

struct codec {
	const char *too_large; /* the error for more content than the caller allows */
	/* `start` has COMPRESSION_MAGIC_MAX bytes, with zeros for any that the input lacks. NULL if it has none. */
	bool (*has_magic)(const uint8_t *start);
	void *(*open)(void);
	/*
	 * Decodes on, and returns an error or NULL. Sets `plain` if there is output, which there may be beside an
	 * error; it lasts until the next call. Returns codec_end after the last of whole data.
	 */
	const char *(*step)(void *state, struct input *in, struct str *plain);
	void (*close)(void *state);
};

extern const char codec_end[];
extern const struct codec gzip_codec, xz_codec, zlib_codec, zstd_codec;

/* As decompress(), for the one zlib stream that fills an input in memory. Writing straight to `to` spares a copy. */
const char *zlib_unpack(struct input *in, size_t limit, struct buffer *to);

/* Consumes the next n bytes. The cursor has failed if the input ends first, and dies when the input is next read. */
static inline struct cursor take_bytes(struct input *in, size_t n)
{
	bool is_whole = input_need(in, n);
	struct cursor c = { in->pos, is_whole ? n : 0, false, !is_whole };

	input_consume(in, size_min(n, input_buffered(in)));
	return c;
}

/* Consumes the zeros that pad a file, and returns how many there were. */
static inline uint64_t skip_zeros(struct input *in)
{
	uint64_t start = input_offset(in);

	while (input_need(in, 1) && !*in->pos)
		input_consume(in, 1);
	return input_offset(in) - start;
}

#endif
