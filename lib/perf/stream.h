/* The run of records that follows the header, cut into records. */
#ifndef PERF_STREAM_H
#define PERF_STREAM_H

#include "perf/dispatch.h"

/* Reads `size` bytes of records, or for UINT64_MAX up to the end. False if it reported damage and had to stop. */
bool stream_read(struct dispatcher *d, struct input *in, uint64_t size);

#endif
