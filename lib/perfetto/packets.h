/* The packets of a trace in file order, with compressed ones unpacked, and reduced to what concerns ftrace. */
#ifndef PERFETTO_PACKETS_H
#define PERFETTO_PACKETS_H

#include "base/input.h"

/* For a packet that is read, and for what a compressed one holds. Others are skipped whatever their size. */
#define PACKET_LIMIT_MIB 64

/* The data of a part that is not there is NULL. */
struct packet {
	struct span bundle, process_tree, interned_data, system_info, ftrace_stats;
	uint32_t sequence, machine;
	bool has_config, clears_state, follows_drop, is_first;
	bool is_damaged; /* nothing else is set; the damage has been reported */

	uint64_t offset;
	const char *start; /* the byte at `offset`; NULL inside a compressed packet */
};

struct packet_sink {
	void (*take)(void *context, const struct packet *packet);
	void *context;
	bool reports_damage;
};

/* From `offset` to the size that the input had when it was opened. It must be seekable. */
void packets_walk(struct input *in, uint64_t offset, const struct packet_sink *sink);

/* Where a byte of the packet lies in the input, or the compressed packet that holds it. */
static inline uint64_t packet_offset_of(const struct packet *packet, const void *byte)
{
	return packet->offset + (packet->start ? (uint64_t)((const char *)byte - packet->start) : 0);
}

#endif
