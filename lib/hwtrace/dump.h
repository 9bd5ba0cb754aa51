/* The lines that `perf report -D` prints for a buffer of hardware trace. */
#ifndef HWTRACE_DUMP_H
#define HWTRACE_DUMP_H

#include "base/put.h"

#define DUMP_BYTES_MAX 16
/* The room that put_dump_columns() needs. */
#define DUMP_COLUMNS_MAX 128

/* " xx" for each value of a byte, and a blank after it. */
/* clang-format off */
#define CELL(high, low) { ' ', high, low, ' ' }
#define ROW(h) \
	CELL(h, '0'), CELL(h, '1'), CELL(h, '2'), CELL(h, '3'), CELL(h, '4'), CELL(h, '5'), CELL(h, '6'), CELL(h, '7'), \
	CELL(h, '8'), CELL(h, '9'), CELL(h, 'a'), CELL(h, 'b'), CELL(h, 'c'), CELL(h, 'd'), CELL(h, 'e'), CELL(h, 'f')

static const char dump_cells[256][4] = {
	ROW('0'), ROW('1'), ROW('2'), ROW('3'), ROW('4'), ROW('5'), ROW('6'), ROW('7'),
	ROW('8'), ROW('9'), ROW('a'), ROW('b'), ROW('c'), ROW('d'), ROW('e'), ROW('f'),
};
#undef ROW
#undef CELL
/* clang-format on */

/*
 * The offset in the buffer, a colon, then a column of `width` with `indent` (0 or 1) blanks and `count` bytes.
 * DUMP_BYTES_MAX bytes must be readable.
 */
ALWAYS_INLINE char *put_dump_columns(char *to, uint64_t offset, const uint8_t *bytes, size_t count, size_t indent,
				     size_t width)
{
	to = put_hex_digits(PUT_LITERAL(to, ".  "), offset, UNLIKELY(offset >> 32) ? hex_width(offset) : 8);
	to = PUT_LITERAL(to, ": ") - 1;
	/* Writing too many and blanking them costs less than a loop whose length cannot be predicted. */
#pragma GCC unroll 9
	for (size_t i = 0; i < 9; i++)
		memcpy(to + indent + 3 * i, dump_cells[bytes[i]], 4);
	for (size_t i = 9; i < count; i++)
		memcpy(to + indent + 3 * i, dump_cells[bytes[i]], 4);
	memset(to + indent + 3 * count, ' ', 48);
	return to + width;
}

#endif
