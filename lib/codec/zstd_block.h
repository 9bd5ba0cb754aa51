/* One compressed block of a zstd frame: literals and sequences (RFC 8878, 3.1.1.3). */
#ifndef CODEC_ZSTD_BLOCK_H
#define CODEC_ZSTD_BLOCK_H

#include "codec/window.h"
#include "codec/zstd_entropy.h"

#define ZSTD_BLOCK_MAX (128 * KIB)

/* What one block of a frame leaves for the next. */
struct zstd_tables {
	struct huffman_table huffman;
	struct fse_table codes[3]; /* literal lengths, offsets, match lengths */
	bool has_codes[3];
	size_t recent_offsets[3];
	uint8_t literals[ZSTD_BLOCK_MAX + WINDOW_OVERRUN];
};

void zstd_tables_reset(struct zstd_tables *tables);

/* Appends at most `most` bytes to the window; false on damage. The block needs BITSTREAM_MARGIN. */
bool zstd_decode_block(struct zstd_tables *tables, struct cursor block, struct window *history, size_t most);

#endif
