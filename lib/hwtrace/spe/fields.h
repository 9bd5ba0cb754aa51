/* The packets of one sampled operation, and the fields of its SPE record. */
#ifndef HWTRACE_SPE_FIELDS_H
#define HWTRACE_SPE_FIELDS_H

#include "hwtrace/spe/cores.h"
#include "hwtrace/spe/events.h"
#include "hwtrace/spe/operation.h"
#include "hwtrace/spe/packet.h"

/* Where the payloads of each type begin: as many slots as it has indices. */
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

struct spe_sample {
	uint32_t seen[PACKET_TYPE_COUNT]; /* bit i: a packet of index i; all zeros is an empty sample */
	unsigned class;			  /* of the last operation packet */
	uint64_t payloads[SLOT_COUNT];
};

ALWAYS_INLINE void spe_sample_add(struct spe_sample *sample, struct spe_packet packet)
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

static inline void spe_sample_clear(struct spe_sample *sample)
{
	memset(sample->seen, 0, sizeof sample->seen);
}

/* Whether it says anything of an operation; a terminator alone does not. */
static inline bool spe_sample_has_content(const struct spe_sample *sample)
{
	const uint32_t *seen = sample->seen;

	return seen[PACKET_ADDRESS] || seen[PACKET_OPERATION] || seen[PACKET_COUNTER] || seen[PACKET_EVENTS] ||
	       seen[PACKET_SOURCE] || seen[PACKET_CONTEXT];
}

static inline uint64_t spe_sample_events(const struct spe_sample *sample)
{
	return sample->seen[PACKET_EVENTS] ? sample->payloads[SLOT_EVENTS] : 0;
}

#define DERIVED_CACHE_BITS 8
#define OPERATION_FIELD_COUNT (SPE_TOTAL_LAT - SPE_OP)
#define SOURCE_FIELD_COUNT (SPE_TICKS - SPE_SOURCE)

/* All that follows from a record's operation, events and data source on one model of core. */
struct derived_fields {
	uint64_t key, events, source; /* a key of 0 is a free entry */
	const struct source_table *sources;
	uint64_t present;
	struct value operation_values[OPERATION_FIELD_COUNT], source_values[SOURCE_FIELD_COUNT];
	uint64_t snoop;
	bool is_preformatted;
	struct preformatted operation_text, source_text;
	char event_list[EVENTS_TEXT_MAX];
};

/* What a record points to, and what is derived once. All zeros to begin with. */
struct sample_store {
	struct derived_fields cache[1 << DERIVED_CACHE_BITS]; /* a CPU gives few distinct ones */
	struct extra extras[SLOT_OPERATION];
	char keys[SLOT_OPERATION][PUT_MAX];
};

/* Begins the record with the fields that come from the packets, and leaves its columns and other values alone.
 * The result lasts until the next call. */
const struct derived_fields *spe_sample_describe(const struct spe_sample *sample, const struct spe_core *core,
						 struct sample_store *store, struct record *record);

#endif
