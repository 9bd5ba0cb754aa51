/* SPE bytes to packets. A stream has no magic number, sync mark or checksum; payloads are little-endian. */
#ifndef HWTRACE_SPE_PACKET_H
#define HWTRACE_SPE_PACKET_H

#include "base/diag.h"

enum packet_type {
	PACKET_BAD,
	PACKET_EXTENDED, /* the first byte of two; as a result, only where the second byte is missing */
	PACKET_PAD,
	/* These two terminate a record. */
	PACKET_END,
	PACKET_TIMESTAMP,
	PACKET_EVENTS,
	PACKET_SOURCE,
	PACKET_CONTEXT,
	PACKET_OPERATION, /* its index is the class */
	PACKET_COUNTER,
	PACKET_ADDRESS,
	PACKET_TYPE_COUNT
};

enum { ADDRESS_PC, ADDRESS_TARGET, ADDRESS_VIRTUAL, ADDRESS_PHYSICAL, ADDRESS_PREV_TARGET, ADDRESS_KNOWN };
enum { COUNTER_TOTAL, COUNTER_ISSUE, COUNTER_XLAT, COUNTER_KNOWN };
enum { CONTEXT_EL1, CONTEXT_EL2, CONTEXT_KNOWN };

/* Header bytes. A family's first is named; its low bits are the packet's index. */
enum {
	HEADER_PAD = 0x00,
	HEADER_END = 0x01,
	HEADER_EXTENDED = 0x20,
	HEADER_EVENTS = 0x42, /* these two are used with OF_SIZE() */
	HEADER_SOURCE = 0x43,
	HEADER_OPERATION = 0x48,
	HEADER_CONTEXT = 0x64,
	HEADER_TIMESTAMP = 0x71,
	HEADER_COUNTER = 0x98,
	HEADER_ADDRESS = 0xb0,
	HEADER_PC = HEADER_ADDRESS + ADDRESS_PC,
};

/* Bits 5 and 4 of a header give the size of its payload: 1, 2, 4 or 8 bytes. */
#define OF_SIZE(header, bytes) ((header) | ((bytes) == 8 ? 3 : (bytes) / 2) << 4)
#define PAYLOAD_MAX 8

struct spe_packet {
	enum packet_type type;
	unsigned index;
	size_t size; /* with the header; may be more than is left */
	uint64_t payload;
};

struct packet_form {
	uint8_t type, index_mask, payload_size, unused_bits;
};

/* By header byte. It is here so that the form of a constant header is a constant. */
/* clang-format off */
#define FORM(type, index_mask, size) { PACKET_##type, index_mask, size, (64 - 8 * (size)) % 64 }
#define SIZED(type, size) [OF_SIZE(HEADER_##type, size)] = FORM(type, 0, size)
#define FAMILY(type, index_mask, size) [HEADER_##type ... HEADER_##type + (index_mask)] = FORM(type, index_mask, size)

static const struct packet_form packet_forms[256] = {
	FAMILY(PAD, 0, 0), FAMILY(END, 0, 0), FAMILY(TIMESTAMP, 0, 8), FAMILY(EXTENDED, 3, 0),
	FAMILY(OPERATION, 3, 1), FAMILY(CONTEXT, 3, 4), FAMILY(COUNTER, 7, 2), FAMILY(ADDRESS, 7, 8),
	SIZED(EVENTS, 1), SIZED(EVENTS, 2), SIZED(EVENTS, 4), SIZED(EVENTS, 8),
	SIZED(SOURCE, 1), SIZED(SOURCE, 2), SIZED(SOURCE, 4), SIZED(SOURCE, 8),
};
#undef FAMILY
#undef SIZED
#undef FORM
/* clang-format on */

ALWAYS_INLINE struct spe_packet packet_with(uint8_t header, const uint8_t *at)
{
	struct packet_form form = packet_forms[header];

	return (struct spe_packet){ form.type, header & form.index_mask, form.payload_size + 1U,
				    load64(at + 1, false) & UINT64_MAX >> form.unused_bits };
}

struct spe_packet packet_extended(const uint8_t *at, size_t left, uint64_t pos);

/* The packet at `at`, which is at `pos` in its stream. Ten bytes are loaded, however few are `left`. */
ALWAYS_INLINE struct spe_packet packet_at(const uint8_t *at, size_t left, uint64_t pos)
{
	return UNLIKELY(packet_forms[*at].type == PACKET_EXTENDED) ? packet_extended(at, left, pos)
								   : packet_with(*at, at);
}

/* How many of the next eight bytes are padding. */
static inline size_t padding_at(const uint8_t *at)
{
	uint64_t bytes = load64(at, false);

	return bytes ? (size_t)__builtin_ctzll(bytes) / 8 : 8;
}

static inline bool terminates_record(enum packet_type type)
{
	return type == PACKET_END || type == PACKET_TIMESTAMP;
}

/* An address packet's payload: 56 bits of address under a byte of attributes. */
static inline uint64_t address_bits(uint64_t payload)
{
	return bits_of(payload, 55, 0);
}

static inline uint64_t address_el(uint64_t payload)
{
	return bits_of(payload, 62, 61);
}

static inline uint64_t address_ns(uint64_t payload)
{
	return payload >> 63;
}

static inline uint64_t address_ch(uint64_t payload)
{
	return bits_of(payload, 62, 62);
}

static inline uint64_t address_pat(uint64_t payload)
{
	return bits_of(payload, 59, 56);
}

/* Reports a packet that needs more than the `left` bytes of its buffer. */
void packet_report_cut(struct diag *diag, uint64_t offset, struct spe_packet packet, size_t left);

#endif
