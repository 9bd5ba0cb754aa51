#include "base/put.h"

char *put_large(char *to, uint64_t v)
{
	return put_digits(put_unsigned(to, v / 100000000), (uint32_t)(v % 100000000), 8);
}

/* clang-format off */
#define D4(a, b, c, d) { a, b, c, d }
#define D3(a, b, c) D4(a, b, c, 0), D4(a, b, c, 1), D4(a, b, c, 2), D4(a, b, c, 3), D4(a, b, c, 4), \
		    D4(a, b, c, 5), D4(a, b, c, 6), D4(a, b, c, 7), D4(a, b, c, 8), D4(a, b, c, 9)
#define D2(a, b) D3(a, b, 0), D3(a, b, 1), D3(a, b, 2), D3(a, b, 3), D3(a, b, 4), \
		 D3(a, b, 5), D3(a, b, 6), D3(a, b, 7), D3(a, b, 8), D3(a, b, 9)
#define D1(a) D2(a, 0), D2(a, 1), D2(a, 2), D2(a, 3), D2(a, 4), \
	      D2(a, 5), D2(a, 6), D2(a, 7), D2(a, 8), D2(a, 9)
const uint8_t four_digits[10000][4] = {
	D1(0), D1(1), D1(2), D1(3), D1(4), D1(5), D1(6), D1(7), D1(8), D1(9),
};
/* clang-format on */
