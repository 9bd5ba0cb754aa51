/* The encodings that all DWARF sections share: LEB128 numbers, and the length that begins a unit or an entry. */
#ifndef DWARF_ENCODING_H
#define DWARF_ENCODING_H

#include "base/cursor.h"

/* Bits past the 64th are dropped, since linkers pad these numbers with extra bytes. */
static inline uint64_t cursor_leb(struct cursor *c, bool is_signed)
{
	uint64_t value = 0;
	unsigned shift = 0;
	uint8_t byte;

	do {
		byte = cursor_u8(c);
		if (shift < 64) {
			value |= (uint64_t)(byte & 0x7f) << shift;
			shift += 7;
		}
	} while (byte & 0x80);
	return is_signed && shift < 64 && byte & 0x40 ? value | UINT64_MAX << shift : value;
}

static inline uint64_t cursor_uleb(struct cursor *c)
{
	return c->left && *c->pos < 0x80 ? cursor_u8(c) : cursor_leb(c, false);
}

static inline int64_t cursor_sleb(struct cursor *c)
{
	return (int64_t)cursor_leb(c, true);
}

/* A cursor narrowed to the unit that begins here. Its offsets take 4 bytes, or 8 in the 64-bit form. */
static inline struct cursor cursor_dwarf_unit(struct cursor *c, size_t *offset_size)
{
	uint64_t length = cursor_u32(c);

	*offset_size = length == UINT32_MAX ? 8 : 4;
	return cursor_part(c, *offset_size == 8 ? cursor_u64(c) : length);
}

#endif
