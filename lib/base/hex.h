/* Long runs of bytes to hex and back: hardware trace, and dumps of stacks. -DTRACELINE_NO_AVX2 keeps to simd.h. */
#ifndef BASE_HEX_H
#define BASE_HEX_H

#include "base/bytes.h"

/* Two digits a byte; writes exactly 2 * len bytes. */
char *put_hex_bytes(char *to, const void *from, size_t len);
/* Takes pairs of digits up to the first other byte, and returns how many. `to` may be text.data. */
size_t take_hex_bytes(struct span text, void *to);

#endif
