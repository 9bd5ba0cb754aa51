/* Text to numbers, whatever the locale. Each takes the whole span, and fails on anything else or on overflow. */
#ifndef BASE_PARSE_H
#define BASE_PARSE_H

#include "base/bytes.h"

/* Hex digits in either case, with or without 0x. */
bool parse_hex(struct span text, uint64_t *value);
/* Decimal, or hex after 0x. */
bool parse_unsigned(struct span text, uint64_t *value);
bool parse_signed(struct span text, int64_t *value);
/* Seconds with up to nine decimals, to nanoseconds. */
bool parse_time(struct span text, uint64_t *ns);
/* Pairs of hex digits to text.len / 2 bytes. `to` may be text.data. */
bool parse_hex_bytes(struct span text, void *to);

#endif
