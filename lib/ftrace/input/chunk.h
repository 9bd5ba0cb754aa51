/* The compressed chunks of trace.dat: a compressed size, a plain size, and the data. */
#ifndef FTRACE_INPUT_CHUNK_H
#define FTRACE_INPUT_CHUNK_H

#include "codec/decompress.h"

/* Replaces what `plain` holds with the next chunk. After damage, which it reports, `plain` has what was sound. */
bool chunk_read(struct input *in, enum compression method, bool big, size_t limit, struct buffer *plain);

#endif
