/* One compressed block of a zstd frame: literals and sequences (RFC 8878, 3.1.1.3). */
#ifndef CODEC_ZSTD_BLOCK_H
#define CODEC_ZSTD_BLOCK_H

#include "codec/zstd_entropy.h"

#define ZSTD_BLOCK_MAX (128 * KIB)
/* Copies go 16 bytes at a time, and may run this far past their end. */
#define ZSTD_OVERRUN ((size_t)32)

/* What one block of a frame leaves for the next. */
struct zstd_tables {
	struct huffman_table huffman;
	struct fse_table codes[3]; /* literal lengths, offsets, match lengths */
	bool has_codes[3];
	size_t recent_offsets[3];
	uint8_t literals[ZSTD_BLOCK_MAX + ZSTD_OVERRUN];
};

/* Output so far: from `start` to `pos`, and before that the `older` bytes that end at `older_end`. */
struct zstd_history {
	uint8_t *start, *pos;
	const uint8_t *older_end;
	size_t older;
};

void zstd_tables_reset(struct zstd_tables *tables);

/* Appends at most `most` bytes to the history; false on damage. The block needs BITSTREAM_MARGIN. */
bool zstd_decode_block(struct zstd_tables *tables, struct cursor block, struct zstd_history *history, size_t most);

#endif
