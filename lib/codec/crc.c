#include "codec/checksums.h"

/* With the lowest power in the highest bit, so that the same code serves both widths. */
#define CRC32_POLYNOMIAL 0xedb88320U
#define CRC64_POLYNOMIAL 0xc96c5795d7870f42U
#define SLICES 16

/* Entry [n][b] is the remainder of byte b followed by n zero bytes. */
struct crc_table {
	bool is_built;
	uint64_t slices[SLICES][256];
};

static void build(struct crc_table *table, uint64_t polynomial)
{
	for (unsigned byte = 0; byte < 256; byte++) {
		uint64_t remainder = byte;

		for (unsigned slice = 0; slice < SLICES; slice++) {
			for (unsigned bit = 0; bit < 8; bit++)
				remainder = remainder >> 1 ^ (polynomial & -(remainder & 1));
			table->slices[slice][byte] = remainder;
		}
	}
	table->is_built = true;
}

static uint64_t divide(struct crc_table *table, uint64_t polynomial, uint64_t remainder, const uint8_t *data,
		       size_t len)
{
	if (!table->is_built)
		build(table, polynomial);
	for (; len >= SLICES; data += SLICES, len -= SLICES) {
		uint64_t head = load64(data, false) ^ remainder;

		remainder = 0;
#pragma GCC unroll 8
		for (unsigned i = 8; i < SLICES; i++)
			remainder ^= table->slices[SLICES - 1 - i][data[i]];
#pragma GCC unroll 8
		for (unsigned i = 0; i < 8; i++)
			remainder ^= table->slices[SLICES - 1 - i][head >> 8 * i & 0xff];
	}
	for (; len; len--)
		remainder = remainder >> 8 ^ table->slices[0][(remainder ^ *data++) & 0xff];
	return remainder;
}

uint32_t crc32_add(uint32_t crc, const void *data, size_t len)
{
	static struct crc_table table;

	return ~(uint32_t)divide(&table, CRC32_POLYNOMIAL, ~crc, data, len);
}

uint64_t crc64_add(uint64_t crc, const void *data, size_t len)
{
	static struct crc_table table;

	return ~divide(&table, CRC64_POLYNOMIAL, ~crc, data, len);
}
