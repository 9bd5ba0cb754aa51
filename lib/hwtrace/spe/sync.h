/* Finding where a record begins, when nothing in the stream marks that. Bytes are followed by TRACE_SLACK. */
#ifndef HWTRACE_SPE_SYNC_H
#define HWTRACE_SPE_SYNC_H

#include "hwtrace/streams.h"

extern const struct trace_format spe_format;

struct sync_bytes {
	const uint8_t *at;
	size_t left;
	uint64_t pos;
	bool is_last;
};

enum sync_answer { SYNC_NO, SYNC_YES, SYNC_NEEDS_MORE };

/* Whether a stream's first bytes are best explained as the tail of a packet, rather than as packets or damage. */
enum sync_answer sync_starts_inside_packet(struct sync_bytes bytes);

/*
 * Moves `bytes` on to the next record that can be trusted, and says whether it got there. `terminators` carries the
 * search from one call to the next: begin with 1 if a record may start at once, otherwise with 0.
 * `last_pc` is the payload of the stream's last PC packet, or 0.
 */
bool sync_find_record(struct sync_bytes *bytes, unsigned *terminators, uint64_t last_pc);

#endif
