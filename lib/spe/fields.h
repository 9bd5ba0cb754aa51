/* The packets of one sampled operation, and the fields of its SPE record. */
#ifndef SPE_FIELDS_H
#define SPE_FIELDS_H

#include "spe/cores.h"
#include "spe/events.h"
#include "spe/operation.h"
#include "spe/packet.h"

/* Where the payloads of each type begin: as many places as it has indices. */
enum {
	SLOT_ADDRESS = 0,
	SLOT_COUNTER = 32,
	SLOT_CONTEXT = 64,
	SLOT_OPERATION = 68,
	SLOT_EVENTS = 72,
	SLOT_SOURCE,
	SLOT_TIMESTAMP,
	SLOT_END,
	SLOT_COUNT
};

struct sample {
	uint32_t seen[PACKET_TYPE_COUNT]; /* bit i: a packet of index i; all zeros is an empty sample */
	unsigned class;			  /* of the last operation packet */
	uint64_t payloads[SLOT_COUNT];
};

ALWAYS_INLINE void sample_add(struct sample *sample, struct packet packet)
{
	static const uint8_t slots[PACKET_TYPE_COUNT] = {
		[PACKET_END] = SLOT_END,	 [PACKET_TIMESTAMP] = SLOT_TIMESTAMP,
		[PACKET_EVENTS] = SLOT_EVENTS,	 [PACKET_SOURCE] = SLOT_SOURCE,
		[PACKET_CONTEXT] = SLOT_CONTEXT, [PACKET_OPERATION] = SLOT_OPERATION,
		[PACKET_COUNTER] = SLOT_COUNTER, [PACKET_ADDRESS] = SLOT_ADDRESS,
	};

	sample->seen[packet.type] |= 1U << packet.index;
	if (packet.type == PACKET_OPERATION)
		sample->class = packet.index;
	sample->payloads[slots[packet.type] + packet.index] = packet.payload;
}

static inline void sample_clear(struct sample *sample)
{
	memset(sample->seen, 0, sizeof sample->seen);
}

/* Whether it says anything of an operation; a closing packet alone does not. */
static inline bool sample_has_content(const struct sample *sample)
{
	const uint32_t *seen = sample->seen;

	return seen[PACKET_ADDRESS] || seen[PACKET_OPERATION] || seen[PACKET_COUNTER] || seen[PACKET_EVENTS] ||
	       seen[PACKET_SOURCE] || seen[PACKET_CONTEXT];
}

static inline uint64_t sample_events(const struct sample *sample)
{
	return sample->seen[PACKET_EVENTS] ? sample->payloads[SLOT_EVENTS] : 0;
}

/* What a record points to, and what is worked out once. All zeros to begin with. */
struct sample_store {
	uint64_t wanted; /* fields; others may be left out */
	struct operation operations[CLASS_COUNT][256];
	struct event_list {
		uint64_t events;
		size_t len;
		bool names_late_prefetch;
		char text[EVENTS_TEXT_MAX];
	} event_lists[128];
	struct extra extras[SLOT_OPERATION];
	char keys[SLOT_OPERATION][PUT_MAX];
};

/* Sets the fields that come from the packets. */
void sample_describe(const struct sample *sample, const struct core *core, struct sample_store *store,
		     struct record *record);

#endif
