#include "base/put.h"

char *put_large(char *to, uint64_t v)
{
	return put_digits(put_unsigned(to, v / 100000000), (uint32_t)(v % 100000000), 8);
}

char *put_hex_bytes(char *to, const void *from, size_t len)
{
	const uint8_t *bytes = from;
	char last[16] = { 0 };

	for (; len >= 8; len -= 8, bytes += 8, to += 16)
		simd_hex(to, load64(bytes, false));
	put_bytes(last, bytes, len);
	simd_hex(last, load64(last, false));
	return put_bytes(to, last, 2 * len);
}
