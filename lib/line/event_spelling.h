/* The shorter names that a perf event goes by. */
#ifndef LINE_EVENT_SPELLING_H
#define LINE_EVENT_SPELLING_H

#include "base/buffer.h"

/* Each is followed by a NUL. Release with free() of both buffers' data. */
struct event_spellings {
	struct buffer names;  /* cpu_core/cycles,period=9/u is also cycles, cycles:u and cpu_core/cycles/ */
	struct buffer groups; /* its PMU, or a tracepoint's system */
};

struct event_spellings event_spellings_of(struct str name);

#endif
