/* The packets of a trace in file order, with compressed ones unpacked, and reduced to what concerns ftrace. */
#ifndef FTRACE_INPUT_PERFETTO_PACKETS_H
#define FTRACE_INPUT_PERFETTO_PACKETS_H

#include "base/input.h"

/* For a packet that is read, and for what a compressed one holds. Others are skipped whatever their size. */
#define PACKET_LIMIT_MIB 64
/* All compressed packets together may unpack to a MiB, and so many times the size of the trace. */
#define PACKET_EXPANSION_LIMIT 200

/* The data of a part that is not there is NULL. */
struct perfetto_packet {
	struct str bundle, process_tree, interned_data, system_info, ftrace_stats;
	uint32_t sequence, machine;
	uint64_t other_data; /* the number of a field that holds what another source recorded; or 0 */
	bool has_config, clears_state, follows_drop, is_first;
	bool is_damaged; /* nothing else is set; the damage has been reported */

	uint64_t offset;
	const char *start; /* the byte at `offset`; NULL inside a compressed packet */
};

/* The input must be seekable, and ends at the size that it had when it was opened. Release with free(unpacked.data). */
struct packet_walk {
	struct input *in;
	void (*take)(void *context, const struct perfetto_packet *packet);
	void *context;
	bool reports_damage;
	uint64_t expansion_end; /* compressed packets from this offset on are past the limit; UINT64_MAX at first */

	uint64_t unpacked_total;
	struct buffer unpacked;
};

/* Hands over the packet at `offset`, or those that it unpacks to. Returns the next one's offset. */
uint64_t walk_step(struct packet_walk *walk, uint64_t offset);

/* What such a field is called. `room` has 2 * PUT_MAX bytes. */
struct str packet_data_name(uint64_t number, char *room);

/* Where a byte of the packet lies in the input, or the compressed packet that holds it. */
static inline uint64_t packet_offset_of(const struct perfetto_packet *packet, const void *byte)
{
	return packet->offset + (packet->start ? (uint64_t)((const char *)byte - packet->start) : 0);
}

#endif
