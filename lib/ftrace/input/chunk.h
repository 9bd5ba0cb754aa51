/* The compressed chunks of trace.dat: a compressed size, a plain size, and the data. */
#ifndef FTRACE_INPUT_CHUNK_H
#define FTRACE_INPUT_CHUNK_H

#include "codec/decompress.h"

/* All chunks together may unpack to the allowance, and so many times the size of the file. */
#define CHUNK_EXPANSION_LIMIT 1000
#define CHUNK_EXPANSION_ALLOWANCE (16 * MIB)

/* What the chunks of one file share. */
struct chunk_coding {
	enum compression method;
	bool big;
	uint64_t unpacked_total;
};

/* Replaces what `plain` holds with the next chunk. After damage, which it reports, `plain` has what was sound. */
bool chunk_read(struct chunk_coding *coding, struct input *in, size_t limit, struct buffer *plain);

#endif
