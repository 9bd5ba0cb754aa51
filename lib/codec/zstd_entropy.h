/* zstd's two entropy coders: finite state entropy and Huffman (RFC 8878, section 4). */
#ifndef CODEC_ZSTD_ENTROPY_H
#define CODEC_ZSTD_ENTROPY_H

#include "base/cursor.h"

#define FSE_LOG_MAX 9
#define FSE_SYMBOLS_MAX 53
#define HUFFMAN_BITS_MAX 11
/* A bit stream's start must have this many readable bytes before it, so that a refill needs no special case. */
#define BITSTREAM_MARGIN 8

/* Both coders read their bits from the last byte to the first. */
struct bitstream {
	const uint8_t *start;
	ptrdiff_t left;	 /* unread bits; negative after reading too many */
	uint64_t window; /* the next bits, at the top */
};

static inline unsigned highest_bit(uint32_t v)
{
	return 31 - (unsigned)__builtin_clz(v);
}

/* Makes 57 bits available. Those before the stream's start mean nothing. */
static inline void bitstream_refill(struct bitstream *s)
{
	size_t left = s->left > 0 ? (size_t)s->left : 0;

	s->window = load64(s->start + (left + 7) / 8 - 8, false) << (-left & 7);
}

/* False if the last byte lacks the bit that marks the end. */
static inline bool bitstream_open(struct bitstream *s, const uint8_t *start, size_t size)
{
	if (!size || !start[size - 1])
		return false;
	s->start = start;
	s->left = (ptrdiff_t)(8 * (size - 1) + highest_bit(start[size - 1]));
	bitstream_refill(s);
	return true;
}

static inline void bitstream_drop(struct bitstream *s, unsigned count)
{
	s->window <<= count;
	s->left -= (ptrdiff_t)count;
}

/* 0 to 31 bits. */
static inline uint32_t bitstream_take(struct bitstream *s, unsigned count)
{
	uint32_t bits = (uint32_t)(s->window >> 1 >> (63 - count));

	bitstream_drop(s, count);
	return bits;
}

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
