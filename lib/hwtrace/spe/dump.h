/* SPE streams to the packet lines of perf 7.2's `perf report -D`. */
#ifndef HWTRACE_SPE_DUMP_H
#define HWTRACE_SPE_DUMP_H

#include "base/output.h"
#include "hwtrace/spe/operation.h"
#include "hwtrace/spe/session.h"
#include "hwtrace/streams.h"

/* The context of spe_packet_dumper. It needs `out` and `session`, and zeros. */
struct spe_dump {
	struct output *out;
	struct spe_session *session;
	struct operation_text {
		char text[63];
		uint8_t len;
	} operations[CLASS_COUNT][256];
};

extern const struct trace_decoder spe_packet_dumper;

#endif
