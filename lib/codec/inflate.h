/* A decoder of zlib streams (RFC 1950 and 1951), without dictionaries. Errors are constant strings for a message. */
#ifndef CODEC_INFLATE_H
#define CODEC_INFLATE_H

#include "base/buffer.h"

/*
 * Appends the content of the one stream that fills `packed` to `to`, up to `limit` bytes. Returns an error or NULL.
 * After an error, `to` has what was decoded before it.
 */
const char *inflate_unpack(struct span packed, size_t limit, struct buffer *to);

#endif
