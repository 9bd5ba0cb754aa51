/* Identifiers beyond ASCII in v0 names: RFC 3492, with an underscore as the delimiter. */
#ifndef DEMANGLE_RUST_PUNYCODE_H
#define DEMANGLE_RUST_PUNYCODE_H

#include "base/bytes.h"

/* Characters in one identifier. */
#define PUNYCODE_LIMIT 1024

/* Returns the number of characters, or 0 if the text is not valid or holds too many. */
size_t punycode_decode(struct str text, uint32_t characters[PUNYCODE_LIMIT]);

#endif
