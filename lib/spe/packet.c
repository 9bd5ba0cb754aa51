#include "spe/packet.h"

/* clang-format off */
#define FORM(type, index_mask, size) { PACKET_##type, index_mask, size, (64 - 8 * (size)) % 64 }

const struct packet_form packet_forms[256] = {
	[0x00] = FORM(PAD, 0, 0),
	[HEADER_END] = FORM(END, 0, 0),
	[0x20 ... 0x23] = FORM(PREFIX, 3, 0),
	[0x42] = FORM(EVENTS, 0, 1), [0x52] = FORM(EVENTS, 0, 2), [0x62] = FORM(EVENTS, 0, 4), [0x72] = FORM(EVENTS, 0, 8),
	[0x43] = FORM(SOURCE, 0, 1), [0x53] = FORM(SOURCE, 0, 2), [0x63] = FORM(SOURCE, 0, 4), [0x73] = FORM(SOURCE, 0, 8),
	[0x48 ... 0x4b] = FORM(OPERATION, 3, 1),
	[0x64 ... 0x67] = FORM(CONTEXT, 3, 4),
	[HEADER_TIMESTAMP] = FORM(TIMESTAMP, 0, 8),
	[0x98 ... 0x9f] = FORM(COUNTER, 7, 2),
	[0xb0 ... 0xb7] = FORM(ADDRESS, 7, 8),
};
/* clang-format on */

struct packet packet_extended(const uint8_t *at, size_t left, uint64_t pos)
{
	unsigned high = at[0] & 3, alignment = 2U << high;
	struct packet packet = packet_short(at + 1);

	if (left < 2)
		return (struct packet){ .type = PACKET_PREFIX, .size = 2 };
	if (packet.type == PACKET_PAD)
		return (struct packet){ .type = PACKET_PAD, .size = alignment - (size_t)(pos % alignment) };
	if (packet.type != PACKET_COUNTER && packet.type != PACKET_ADDRESS)
		return (struct packet){ .type = PACKET_BAD, .size = 1 };
	packet.index |= high << 3;
	packet.size++;
	return packet;
}

void packet_report_cut(struct diag *diag, uint64_t offset, struct packet packet, size_t left)
{
	static const char *const names[PACKET_TYPE_COUNT] = {
		[PACKET_PREFIX] = "extended",	  [PACKET_PAD] = "alignment",	   [PACKET_TIMESTAMP] = "timestamp",
		[PACKET_EVENTS] = "events",	  [PACKET_SOURCE] = "data source", [PACKET_CONTEXT] = "context",
		[PACKET_OPERATION] = "operation", [PACKET_COUNTER] = "counter",	   [PACKET_ADDRESS] = "address",
	};

	diag_damage(diag, offset, "%s packet needs %zu bytes, %zu left", names[packet.type], packet.size - 1, left - 1);
}
