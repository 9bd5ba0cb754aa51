/* zstd's two entropy coders: finite state entropy and Huffman (RFC 8878, section 4). */
#ifndef CODEC_ZSTD_ENTROPY_H
#define CODEC_ZSTD_ENTROPY_H

#include "base/cursor.h"
#include "codec/bitstream.h"

#define FSE_LOG_MAX 9
#define FSE_SYMBOLS_MAX 53
#define HUFFMAN_BITS_MAX 11

/* How many of the 2^log states each symbol has; -1 stands for one state of low probability. */
struct fse_counts {
	unsigned log;
	size_t symbols;
	int16_t count[FSE_SYMBOLS_MAX];
};

struct fse_state {
	uint32_t value; /* the symbol, until the caller puts what it stands for */
	uint16_t next;	/* the following state is this plus `next_bits` bits */
	uint8_t next_bits;
	uint8_t extra_bits; /* the caller's */
};

struct fse_table {
	unsigned log;
	struct fse_state states[1 << FSE_LOG_MAX];
};

struct huffman_table {
	bool ready;
	struct {
		uint8_t symbol, bits;
	} codes[1 << HUFFMAN_BITS_MAX];
};

bool fse_read_counts(struct cursor *c, unsigned log_max, size_t symbols_max, struct fse_counts *counts);
void fse_build(struct fse_table *table, const struct fse_counts *counts);

/* The cursors of these two need BITSTREAM_MARGIN. */
bool huffman_read_table(struct cursor *c, struct huffman_table *table);
bool huffman_decode(const struct huffman_table *table, struct cursor c, bool four_streams, uint8_t *to, size_t count);

#endif
