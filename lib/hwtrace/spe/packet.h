/* SPE bytes to packets. A stream has no magic number, sync mark or checksum; payloads are little-endian. */
#ifndef HWTRACE_SPE_PACKET_H
#define HWTRACE_SPE_PACKET_H

#include "base/diag.h"

enum packet_type {
	PACKET_BAD,
	PACKET_PREFIX, /* of a two-byte header; as a result, only where the second byte is missing */
	PACKET_PAD,
	/* These two close a record. */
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

#define HEADER_PC 0xb0
#define HEADER_END 0x01
#define HEADER_TIMESTAMP 0x71
#define PAYLOAD_MAX 8

struct packet {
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

static const struct packet_form packet_forms[256] = {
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
#undef FORM
/* clang-format on */

ALWAYS_INLINE struct packet packet_with(uint8_t header, const uint8_t *at)
{
	struct packet_form form = packet_forms[header];

	return (struct packet){ form.type, header & form.index_mask, form.payload_size + 1U,
				load64(at + 1, false) & UINT64_MAX >> form.unused_bits };
}

struct packet packet_extended(const uint8_t *at, size_t left, uint64_t pos);

/* The packet at `at`, which is at `pos` in its stream. Ten bytes are loaded, however few are `left`. */
ALWAYS_INLINE struct packet packet_at(const uint8_t *at, size_t left, uint64_t pos)
{
	return UNLIKELY(packet_forms[*at].type == PACKET_PREFIX) ? packet_extended(at, left, pos)
								 : packet_with(*at, at);
}

/* How many of the next eight bytes are padding. */
static inline size_t padding_at(const uint8_t *at)
{
	uint64_t bytes = load64(at, false);

	return bytes ? (size_t)__builtin_ctzll(bytes) / 8 : 8;
}

static inline bool closes_record(enum packet_type type)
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
void packet_report_cut(struct diag *diag, uint64_t offset, struct packet packet, size_t left);

#endif
