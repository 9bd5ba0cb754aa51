/*
 * Numbers and words to text, for the hot paths. Each function writes at `to` and returns the new end.
 * They store whole words, so they may scribble past that end: reserve PUT_MAX bytes for each call.
 */
#ifndef BASE_PUT_H
#define BASE_PUT_H

#include "base/hex.h"
#include "base/simd.h"

#define PUT_MAX ((size_t)32)
#define NS_PER_SECOND 1000000000U

/* A short constant that is copied in one move. An unused entry of a table has len 0. */
struct word {
	char text[PUT_MAX - 1];
	uint8_t len;
};

/* clang-format off */
#define WORD(literal) { literal, sizeof(literal) - 1 }
/* clang-format on */
#define PUT_LITERAL(to, literal) put_bytes(to, literal, sizeof(literal) - 1)

static inline struct str word_str(const struct word *word)
{
	return (struct str){ word->text, word->len };
}

static inline char *put_word(char *to, const struct word *word)
{
	memcpy(to, word, sizeof *word);
	return to + word->len;
}

/* Writes exactly len bytes. */
static inline char *put_bytes(char *to, const void *from, size_t len)
{
	if (len)
		memcpy(to, from, len);
	return to + len;
}

/* The digits of each number, as values 0 to 9. */
extern const uint8_t four_digits[10000][4];

/* The eight decimal digits of v < 10^8, one in each byte, first digit lowest. */
static inline uint64_t decimal_lanes(uint32_t v)
{
	return load32(four_digits[v / 10000], false) | (uint64_t)load32(four_digits[v % 10000], false) << 32;
}

/* The last `width` (1 to 8) digits of v < 10^8, zeros in front. */
static inline char *put_digits(char *to, uint32_t v, unsigned width)
{
	store64(to, (decimal_lanes(v) | 0x3030303030303030) >> (8 - width) * 8, false);
	return to + width;
}

/* v < 10^8, without a branch on its length. */
static inline char *put_small(char *to, uint32_t v)
{
	uint64_t lanes = decimal_lanes(v);
	unsigned zeros = (unsigned)__builtin_ctzll(lanes | BIT(56)) / 8;

	store64(to, (lanes | 0x3030303030303030) >> zeros * 8, false);
	return to + 8 - zeros;
}

char *put_large(char *to, uint64_t v);

/* Each field of an unrolled line has a copy of this, and so branches that learn the size of that field's numbers. */
ALWAYS_INLINE char *put_unsigned(char *to, uint64_t v)
{
	if (v < 10) {
		*to = (char)('0' + v);
		return to + 1;
	}
	if (v < 10000) {
		uint32_t lanes = load32(four_digits[v], false);
		unsigned zeros = (unsigned)__builtin_ctz(lanes | 1U << 24) / 8;

		store64(to, (lanes | 0x30303030) >> zeros * 8, false);
		return to + 4 - zeros;
	}
	return v < 100000000 ? put_small(to, (uint32_t)v) : put_large(to, v);
}

/* Writes exactly `count` bytes. */
static inline char *put_blanks(char *to, size_t count)
{
	return (char *)memset(to, ' ', count) + count;
}

/* The blanks that bring `len` characters to a width. */
static inline char *put_shortfall(char *to, size_t len, size_t width)
{
	return put_blanks(to, width - size_min(len, width));
}

/* As "%*u" or, with '0' to fill, "%0*u". The width is at most 16, and comes on top of PUT_MAX. */
static inline char *put_right_aligned(char *to, uint64_t v, size_t width, char filler)
{
	char digits[PUT_MAX];
	size_t len = (size_t)(put_unsigned(digits, v) - digits);

	memset(to, filler, 16);
	to += width - size_min(len, width);
	memcpy(to, digits, sizeof digits);
	return to + len;
}

static inline char *put_signed(char *to, int64_t v)
{
	*to = '-';
	return put_unsigned(to + (v < 0), v < 0 ? -(uint64_t)v : (uint64_t)v);
}

/* The last `width` (1 to 16) hex digits of v, zeros in front, no 0x. */
static inline char *put_hex_digits(char *to, uint64_t v, unsigned width)
{
	simd_hex(to, __builtin_bswap64(v << (16 - width) * 4));
	return to + width;
}

static inline unsigned hex_width(uint64_t v)
{
	return 16 - (unsigned)__builtin_clzll(v | 1) / 4;
}

/* As "%x". */
static inline char *put_bare_hex(char *to, uint64_t v)
{
	return put_hex_digits(to, v, hex_width(v));
}

/* As "0x%x". */
static inline char *put_hex(char *to, uint64_t v)
{
	return put_bare_hex(PUT_LITERAL(to, "0x"), v);
}

/* As "0x%016x". */
static inline char *put_address(char *to, uint64_t v)
{
	return put_hex_digits(PUT_LITERAL(to, "0x"), v, 16);
}

static inline char *put_hundredths(char *to, uint64_t v)
{
	return put_digits(PUT_LITERAL(put_unsigned(to, v / 100), "."), (uint32_t)(v % 100), 2);
}

/* A point and nine decimals, for ns < 10^9. */
static inline char *put_fraction(char *to, uint32_t ns)
{
	to[0] = '.';
	to[1] = (char)('0' + ns / 100000000);
	return put_digits(to + 2, ns % 100000000, 8);
}

/* Nanoseconds as seconds with nine decimals. */
static inline char *put_time(char *to, uint64_t ns)
{
	return put_fraction(put_unsigned(to, ns / NS_PER_SECOND), (uint32_t)(ns % NS_PER_SECOND));
}

#endif
