/* A decoder of zlib streams (RFC 1950), without dictionaries. */
#ifndef CODEC_ZLIB_H
#define CODEC_ZLIB_H

#include "base/input.h"

/* As decompress(), for the one stream that fills an input in memory. */
const char *zlib_unpack(struct input *in, size_t limit, struct buffer *to);

#endif
