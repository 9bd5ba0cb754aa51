#include "hwtrace/spe/sync.h"

#include "hwtrace/spe/packet.h"

/* Several times the longest record that any CPU is known to write. */
#define LOOKAHEAD 512

/* The packets from some byte to the end of what would be a record. */
struct trial {
	enum sync_answer is_clean; /* no bad byte, and no packet twice */
	bool is_terminated, has_pc, has_operation, has_content;
	uint64_t pc;
};

static struct sync_bytes after(struct sync_bytes bytes, size_t n)
{
	return (struct sync_bytes){ bytes.at + n, bytes.left - n, bytes.pos + n, bytes.is_last };
}

static struct trial try_record(struct sync_bytes bytes)
{
	uint32_t seen[PACKET_TYPE_COUNT] = { 0 };
	struct trial trial = { .is_clean = SYNC_YES };

	for (size_t used = 0; used < LOOKAHEAD && !trial.is_terminated;) {
		size_t left = bytes.left - used;
		struct spe_packet packet = packet_at(bytes.at + used, left, bytes.pos + used);

		if (!left || packet.size > left) {
			trial.is_clean = !bytes.is_last ? SYNC_NEEDS_MORE : left ? SYNC_NO : SYNC_YES;
			break;
		}
		if (packet.type == PACKET_BAD || seen[packet.type] >> packet.index & 1)
			return (struct trial){ .is_clean = SYNC_NO };
		seen[packet.type] |= (uint32_t)(packet.type != PACKET_PAD) << packet.index;
		trial.is_terminated = terminates_record(packet.type);
		trial.has_content |= packet.type > PACKET_END;
		if (packet.type == PACKET_ADDRESS && packet.index == ADDRESS_PC)
			trial.pc = packet.payload;
		used += packet.size;
	}
	trial.has_pc = seen[PACKET_ADDRESS] >> ADDRESS_PC & 1;
	trial.has_operation = seen[PACKET_OPERATION];
	return trial;
}

/* An aligned, canonical address outside the secure world. Few payloads that hold the header's byte pass for one. */
static bool is_likely_pc(uint64_t pc)
{
	uint64_t high = bits_of(pc, 55, 52);

	return !(pc & 3) && (high == 0 || high == 15) && address_ns(pc) && !bits_of(pc, 59, 56);
}

/*
 * What looks like a terminator or a PC may be part of a payload, and the real terminator may be what was
 * damaged. So it takes two of three signs: a terminator before it, a PC at its start, and an operation in it.
 */
static enum sync_answer begins_record(struct sync_bytes bytes, bool follows_terminator, uint64_t last_pc)
{
	bool leads_with_pc = *bytes.at == HEADER_PC;
	struct trial trial = try_record(bytes);

	if (trial.is_clean != SYNC_YES)
		return trial.is_clean;
	/* An odd PC is believed only in a stream that has had one, or with all three signs in one that has had none. */
	if (leads_with_pc && !is_likely_pc(trial.pc) &&
	    (!follows_terminator || (last_pc ? is_likely_pc(last_pc) : !trial.has_operation)))
		return SYNC_NO;
	return trial.has_pc && follows_terminator + leads_with_pc + trial.has_operation >= 2 ? SYNC_YES : SYNC_NO;
}

/* Bit n of `terminators` is set if an earlier byte could head a terminator that ends n bytes from here. */
bool sync_find_record(struct sync_bytes *bytes, unsigned *terminators, uint64_t last_pc)
{
	for (; bytes->left; *bytes = after(*bytes, 1)) {
		uint8_t byte = *bytes->at;
		bool follows_terminator = *terminators & 1;

		if (byte && (follows_terminator || byte == HEADER_PC)) {
			enum sync_answer answer = begins_record(*bytes, follows_terminator, last_pc);

			if (answer != SYNC_NO)
				return answer == SYNC_YES;
		}
		*terminators >>= 1;
		*terminators |= byte == HEADER_END || (follows_terminator && !byte);
		*terminators |= (unsigned)(byte == HEADER_TIMESTAMP) << PAYLOAD_MAX;
	}
	return false;
}

/* Whether these bytes, which follow the tail of a packet, are the rest of its record. */
static bool is_rest_of_record(struct sync_bytes bytes, const struct trial *trial)
{
	if (trial->is_clean != SYNC_YES || !trial->is_terminated)
		return false;
	/* What comes just before a whole record is a timestamp, whose last byte is zero. */
	if (trial->has_pc)
		return is_likely_pc(trial->pc) && (*bytes.at != HEADER_PC || !bytes.at[-1]);
	return trial->has_content;
}

enum sync_answer sync_starts_inside_packet(struct sync_bytes bytes)
{
	struct trial trial = try_record(bytes);

	if (*bytes.at == HEADER_PC || (trial.is_clean == SYNC_YES && (trial.has_content || *bytes.at != HEADER_END)))
		return SYNC_NO;
	for (size_t tail = 1; tail <= PAYLOAD_MAX && tail < bytes.left && trial.is_clean != SYNC_NEEDS_MORE; tail++) {
		trial = try_record(after(bytes, tail));
		if (is_rest_of_record(after(bytes, tail), &trial))
			return SYNC_YES;
	}
	return trial.is_clean == SYNC_NEEDS_MORE ? SYNC_NEEDS_MORE : SYNC_NO;
}

/* In random bytes, more lie outside packets than inside. */
static enum confidence recognize(const uint8_t *bytes, size_t len)
{
	struct trial first = try_record((struct sync_bytes){ bytes, len, 0, false });
	size_t in_packets = 0, bad = 0;

	if (first.is_terminated && first.has_pc && first.has_operation)
		return CONFIDENCE_SURE;
	for (size_t used = 0; used < len;) {
		struct spe_packet packet = packet_at(bytes + used, len - used, used);

		bad += packet.type == PACKET_BAD;
		in_packets += packet.type > PACKET_END ? size_min(packet.size, len - used) : 0;
		used += packet.size;
	}
	return in_packets && bad <= in_packets / 4 ? CONFIDENCE_FAIR : CONFIDENCE_NONE;
}

const struct trace_format spe_format = { TRACE_ARM_SPE, recognize };
