#include "hwtrace/dump.h"

/* clang-format off */
#define CELL(high, low) { ' ', high, low, ' ' }
#define ROW(h) \
	CELL(h, '0'), CELL(h, '1'), CELL(h, '2'), CELL(h, '3'), CELL(h, '4'), CELL(h, '5'), CELL(h, '6'), CELL(h, '7'), \
	CELL(h, '8'), CELL(h, '9'), CELL(h, 'a'), CELL(h, 'b'), CELL(h, 'c'), CELL(h, 'd'), CELL(h, 'e'), CELL(h, 'f')

const char dump_cells[256][4] = {
	ROW('0'), ROW('1'), ROW('2'), ROW('3'), ROW('4'), ROW('5'), ROW('6'), ROW('7'),
	ROW('8'), ROW('9'), ROW('a'), ROW('b'), ROW('c'), ROW('d'), ROW('e'), ROW('f'),
};
/* clang-format on */
