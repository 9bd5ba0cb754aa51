/* The bit streams of zstd's entropy coders, which are read from their last byte to their first (RFC 8878, 4.1). */
#ifndef CODEC_BITSTREAM_H
#define CODEC_BITSTREAM_H

#include "base/bytes.h"

/* The stream's start must have this many readable bytes before it, so that a refill needs no special case. */
#define BITSTREAM_MARGIN 8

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

#endif
