/* Long runs of bytes to hex and back: hardware trace, stack dumps and chains. -DTRACELINE_NO_AVX2 keeps to simd.h. */
#ifndef BASE_HEX_H
#define BASE_HEX_H

#include "base/bytes.h"

/* Two digits a byte; writes exactly 2 * len bytes. */
char *put_hex_bytes(char *to, const void *from, size_t len);
/* Takes pairs of digits up to the first other byte, and returns how many. `to` may be text.data. */
size_t take_hex_bytes(struct str text, void *to);

#define ADDRESS_TEXT_SIZE 18

/* 64-bit numbers as "0x%016x", each followed by a comma. */
char *put_addresses(char *to, const void *numbers, size_t count);
/* The reverse, with commas only between them, for as long as the text is such. Returns how many there are. */
size_t take_addresses(struct str text, void *numbers);

#endif
