/* LZMA, as the chunks of LZMA2 use it: with known sizes, and no end marker. */
#ifndef CODEC_LZMA_H
#define CODEC_LZMA_H

#include "codec/window.h"

#define LZMA_PACKED_MAX (64 * KIB)

/* Release with free(). Properties must be set, and the state reset, before the first chunk. */
struct lzma *lzma_new(void);
/* Takes the byte that holds lc, lp and pb. False if it is invalid. */
bool lzma_set_properties(struct lzma *z, unsigned byte);
void lzma_reset_state(struct lzma *z);

/*
 * Appends the `size` bytes of one chunk to a window that has room, and where `position` bytes came before them since
 * it was reset. False on damage, and if `packed` is cut short; what was decoded before that is appended.
 */
bool lzma_decode_chunk(struct lzma *z, struct str packed, struct window *window, uint64_t position, size_t size);

#endif
