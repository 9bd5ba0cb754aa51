/* A streaming zstd decoder (RFC 8878), without dictionaries. Errors are constant strings for a message. */
#ifndef CODEC_ZSTD_H
#define CODEC_ZSTD_H

#include "base/bytes.h"

struct zstd *zstd_new(void);
void zstd_free(struct zstd *z);

/*
 * Takes from `packed`, which may be cut anywhere, until a block is complete, and returns true with its bytes in
 * `plain`. They last until the next call. False means that `packed` is used up, or that zstd_error() is set.
 */
bool zstd_next(struct zstd *z, struct str *packed, struct str *plain);
const char *zstd_error(const struct zstd *z);
/* Whether the input so far stops inside a block or a header. perf never ends its frame, but does end its blocks. */
bool zstd_is_inside_block(const struct zstd *z);

#endif
