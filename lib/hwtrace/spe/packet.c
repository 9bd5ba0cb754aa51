#include "hwtrace/spe/packet.h"

struct spe_packet packet_extended(const uint8_t *at, size_t left, uint64_t pos)
{
	unsigned high = at[0] & 3, alignment = 2U << high;
	struct spe_packet packet = packet_with(at[1], at + 1);

	if (left < 2)
		return (struct spe_packet){ .type = PACKET_EXTENDED, .size = 2 };
	if (packet.type == PACKET_PAD)
		return (struct spe_packet){ .type = PACKET_PAD, .size = alignment - (size_t)(pos % alignment) };
	if (packet.type != PACKET_COUNTER && packet.type != PACKET_ADDRESS)
		return (struct spe_packet){ .type = PACKET_BAD, .size = 1 };
	packet.index |= high << 3;
	packet.size++;
	return packet;
}

void packet_report_cut(struct diag *diag, uint64_t offset, struct spe_packet packet, size_t left)
{
	static const char *const names[PACKET_TYPE_COUNT] = {
		[PACKET_EXTENDED] = "extended",	  [PACKET_PAD] = "alignment",	   [PACKET_TIMESTAMP] = "timestamp",
		[PACKET_EVENTS] = "events",	  [PACKET_SOURCE] = "data source", [PACKET_CONTEXT] = "context",
		[PACKET_OPERATION] = "operation", [PACKET_COUNTER] = "counter",	   [PACKET_ADDRESS] = "address",
	};

	diag_damage(diag, offset, "%s packet needs %zu bytes, %zu left", names[packet.type], packet.size - 1, left - 1);
}
