/* Text to numbers, whatever the locale. Each takes the whole string, and fails on anything else or on overflow. */
#ifndef BASE_PARSE_H
#define BASE_PARSE_H

#include "base/bytes.h"

/* Hex digits in either case, with or without 0x. */
bool parse_hex(struct str text, uint64_t *value);
/* Decimal, or hex after 0x. */
bool parse_unsigned(struct str text, uint64_t *value);
bool parse_signed(struct str text, int64_t *value);
/* A number with up to that many decimals, in units of the last. */
bool parse_fixed(struct str text, size_t decimals, uint64_t *value);
/* Pairs of hex digits to text.len / 2 bytes. `to` may be text.data. */
bool parse_hex_bytes(struct str text, void *to);

/* Seconds to nanoseconds. */
static inline bool parse_time(struct str text, uint64_t *ns)
{
	return parse_fixed(text, 9, ns);
}

#endif
