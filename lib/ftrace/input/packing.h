/* The compressed blocks of trace.dat: a packed size, a plain size, and the data. All zeros is no compression. */
#ifndef FTRACE_INPUT_PACKING_H
#define FTRACE_INPUT_PACKING_H

#include "base/input.h"

enum method { METHOD_NONE, METHOD_ZSTD, METHOD_ZLIB };

struct packing {
	enum method method;
	bool big;
	struct zstd *zstd;
};

/* Replaces what `plain` holds with the next block. Reports damage and returns false; `plain` then has what was sound.
 */
bool packing_read(struct packing *packing, struct input *in, size_t limit, struct buffer *plain);
void packing_free(struct packing *packing);

#endif
