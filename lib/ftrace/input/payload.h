/* The bytes that the kernel recorded for an event, from a ring buffer or a perf sample, to its values. */
#ifndef FTRACE_INPUT_PAYLOAD_H
#define FTRACE_INPUT_PAYLOAD_H

#include "ftrace/output/printer.h"

static inline int32_t payload_tid(struct span payload, bool big)
{
	return (int32_t)load32(payload.data + 4, big);
}

/*
 * Sets the event's type, flags and values, which point into the payload and last until the next call.
 * False if --event leaves it out. The payload has at least its header; `offset` is for messages.
 */
bool payload_decode(struct printer *printer, struct span payload, uint64_t offset, struct trace_event *event);

#endif
