#include "hwtrace/spe/fields.h"

#include "base/table.h"

/* Bit 55 says which half of the address space it is in, whatever the exception level and security state. */
static uint64_t virtual_address(uint64_t payload)
{
	return (address_bits(payload) ^ BIT(55)) - BIT(55);
}

/* The field for NS follows the one for EL. */
ALWAYS_INLINE void set_instruction(struct record *r, uint64_t payload, unsigned address, unsigned el)
{
	record_set(r, address, virtual_address(payload));
	record_set(r, el, address_el(payload));
	record_set(r, el + 1, address_ns(payload));
}

ALWAYS_INLINE void set_nonzero(struct record *r, unsigned field, uint64_t number)
{
	r->values[field].number = number;
	r->present |= (uint64_t)(number != 0) << field;
}

static void describe_addresses(const struct spe_sample *restrict sample, struct record *restrict r)
{
	const uint64_t *payloads = sample->payloads + SLOT_ADDRESS;
	uint32_t seen = sample->seen[PACKET_ADDRESS];

	if (seen & BIT(ADDRESS_PC)) {
		set_instruction(r, payloads[ADDRESS_PC], SPE_PC, SPE_EL);
		record_set(r, SPE_MODE, address_el(payloads[ADDRESS_PC]) ? MODE_KERNEL : MODE_USER);
		set_nonzero(r, SPE_NSE, bits_of(payloads[ADDRESS_PC], 60, 60));
	}
	if (seen & BIT(ADDRESS_TARGET))
		set_instruction(r, payloads[ADDRESS_TARGET], SPE_TARGET, SPE_TARGET_EL);
	if (seen & BIT(ADDRESS_VIRTUAL)) {
		record_set(r, SPE_VA, virtual_address(payloads[ADDRESS_VIRTUAL]));
		record_set(r, SPE_TAG, payloads[ADDRESS_VIRTUAL] >> 56);
	}
	if (seen & BIT(ADDRESS_PHYSICAL)) {
		record_set(r, SPE_PA, address_bits(payloads[ADDRESS_PHYSICAL]));
		record_set(r, SPE_PA_NS, address_ns(payloads[ADDRESS_PHYSICAL]));
		record_set(r, SPE_PA_CH, address_ch(payloads[ADDRESS_PHYSICAL]));
		record_set(r, SPE_PA_PAT, address_pat(payloads[ADDRESS_PHYSICAL]));
	}
	if (seen & BIT(ADDRESS_PREV_TARGET))
		set_instruction(r, payloads[ADDRESS_PREV_TARGET], SPE_PREV_TARGET, SPE_PREV_TARGET_EL);
}

static uint8_t operation_payload(const struct spe_sample *sample)
{
	return (uint8_t)sample->payloads[SLOT_OPERATION + sample->class];
}

static void describe_level(const struct spe_sample *sample, const struct spe_core *core, enum spe_op op,
			   struct record *r)
{
	const uint64_t *code = sample->seen[PACKET_SOURCE] ? &sample->payloads[SLOT_SOURCE] : NULL;
	uint64_t data_src = core_data_src(core, op, code, spe_sample_events(sample));

	record_set(r, SPE_DATA_SRC, data_src);
	/* The lowest bit of each, which says "not available", is left out. */
	set_nonzero(r, SPE_MEM_LEVEL, bits_of(data_src, 18, 6) << 1);
	set_nonzero(r, SPE_MEM_SNOOP, bits_of(data_src, 23, 20) << 1 | bits_of(data_src, 39, 38) << 5);
}

static void describe_operation(const struct spe_sample *sample, const struct spe_core *core, struct record *r)
{
	struct operation operation = operation_decode(sample->class, operation_payload(sample));

	if (operation.op != OP_COUNT)
		record_set(r, SPE_OP, operation.op);
	set_nonzero(r, SPE_FLAGS, operation.flags);
	set_nonzero(r, SPE_EVLEN, operation.vector_length);
	set_nonzero(r, SPE_ETS, operation.tile_size);
	if (operation.is_reserved)
		r->present |= BIT(SPE_OP_CLASS) | BIT(SPE_OP_PAYLOAD);
	/* perf gives a memory level to vector arithmetic too. */
	if (operation.op <= OP_STORE || operation.flags & (BIT(OP_SVE_OTHER) | BIT(OP_SME_OTHER) | BIT(OP_ASE)))
		describe_level(sample, core, operation.op, r);
}

NEVER_INLINE void derive(const struct spe_sample *sample, const struct spe_core *core, struct derived_fields *derived)
{
	char *list = derived->event_list;
	struct record r = { .kind = &spe_kinds[KIND_SPE] };

	if (sample->seen[PACKET_SOURCE]) {
		record_set(&r, SPE_SOURCE, derived->source);
		set_nonzero(&r, SPE_SOURCE_NAME, core_source(core, derived->source));
	}
	if (sample->seen[PACKET_OPERATION])
		describe_operation(sample, core, &r);
	if (derived->events)
		record_set_data(&r, SPE_EVENTS, list,
				(size_t)(put_event_list(list, derived->events, core->names_late_prefetch) - list));
	derived->present = r.present;
	memcpy(derived->operation_values, &r.values[SPE_OP], sizeof derived->operation_values);
	memcpy(derived->source_values, &r.values[SPE_SOURCE], sizeof derived->source_values);
	derived->snoop = r.values[SPE_MEM_SNOOP].number;
	derived->is_preformatted = preformat(&derived->operation_text, &r, SPE_OP, SPE_TOTAL_LAT) &&
				   preformat(&derived->source_text, &r, SPE_SOURCE, SPE_TICKS);
}

static inline bool is_derived_from(const struct derived_fields *derived, uint64_t key, uint64_t events, uint64_t source,
				   const struct spe_core *core)
{
	return derived->key == key && derived->events == events && derived->source == source &&
	       derived->sources == core->sources;
}

static const struct derived_fields *look_up_derived(const struct spe_sample *sample, const struct spe_core *core,
						    struct sample_store *store)
{
	uint64_t events = spe_sample_events(sample), has_source = sample->seen[PACKET_SOURCE];
	uint64_t source = sample->payloads[SLOT_SOURCE] & -has_source;
	uint64_t operation =
		sample->seen[PACKET_OPERATION] ? 0x400 | sample->class << 8 | operation_payload(sample) : 0;
	uint64_t key = 1 | has_source << 1 | (uint64_t)core->names_late_prefetch << 2 |
		       (uint64_t)core->reports_snoops << 3 | operation << 4;
	size_t slot = (size_t)((events ^ key << 24 ^ source << 44) * GOLDEN_RATIO >> (64 - DERIVED_CACHE_BITS));
	struct derived_fields *derived = &store->cache[slot];

	/* It may also be in the slot beside its own, so that two common ones do not keep driving each other out. */
	if (UNLIKELY(!is_derived_from(derived, key, events, source, core)) && derived->key &&
	    (!store->cache[slot ^ 1].key || is_derived_from(&store->cache[slot ^ 1], key, events, source, core)))
		derived = &store->cache[slot ^ 1];
	if (UNLIKELY(!is_derived_from(derived, key, events, source, core))) {
		derived->key = key;
		derived->events = events;
		derived->source = source;
		derived->sources = core->sources;
		derive(sample, core, derived);
	}
	return derived;
}

/* Packets with an index that has no field are kept under their number. */
NEVER_INLINE void add_extras(const struct spe_sample *sample, struct sample_store *store, struct record *r,
			     uint64_t indices, unsigned first_slot, const char *prefix, enum type type)
{
	while (indices) {
		unsigned index = take_lowest_bit(&indices), slot = first_slot + index;
		char *key = store->keys[slot], *end = put_unsigned(put_bytes(key, prefix, strlen(prefix)), index);

		store->extras[r->extra_count++] = (struct extra){ .key = str_between(key, end),
								  .type = type,
								  .value.number = sample->payloads[slot] };
	}
	r->extras = store->extras;
}

const struct derived_fields *spe_sample_describe(const struct spe_sample *restrict sample, const struct spe_core *core,
						 struct sample_store *store, struct record *restrict r)
{
	const struct derived_fields *derived = look_up_derived(sample, core, store);
	const uint32_t *seen = sample->seen;
	const uint64_t *payloads = sample->payloads;
	uint32_t other_addresses = seen[PACKET_ADDRESS] >> ADDRESS_KNOWN << ADDRESS_KNOWN;
	uint32_t other_counters = seen[PACKET_COUNTER] >> COUNTER_KNOWN << COUNTER_KNOWN;
	/* With both, the one at EL1 is a guest's, and the host's thread is the one at EL2. */
	unsigned context = seen[PACKET_CONTEXT] >> CONTEXT_EL2 & 1;
	uint32_t other_contexts = seen[PACKET_CONTEXT] & ~(1U << context);

	r->kind = &spe_kinds[KIND_SPE];
	r->present = 0;
	r->extra_count = 0;
	describe_addresses(sample, r);
	for (unsigned i = 0; i < COUNTER_KNOWN; i++)
		r->values[SPE_TOTAL_LAT + i].number = payloads[SLOT_COUNTER + i];
	r->present |= (uint64_t)(seen[PACKET_COUNTER] ^ other_counters) << SPE_TOTAL_LAT;
	if (seen[PACKET_CONTEXT] != other_contexts)
		record_set(r, SPE_CONTEXT, payloads[SLOT_CONTEXT + context]);
	if (seen[PACKET_TIMESTAMP])
		record_set(r, SPE_TICKS, payloads[SLOT_TIMESTAMP]);
	r->present |= derived->present;
	memcpy(&r->values[SPE_OP], derived->operation_values, sizeof derived->operation_values);
	memcpy(&r->values[SPE_SOURCE], derived->source_values, sizeof derived->source_values);
	r->values[SPE_MEM_SNOOP].number = derived->snoop;
	if (UNLIKELY(derived->present & BIT(SPE_OP_CLASS))) {
		record_set(r, SPE_OP_CLASS, sample->class);
		record_set(r, SPE_OP_PAYLOAD, operation_payload(sample));
	}
	if (UNLIKELY(other_addresses | other_counters | other_contexts)) {
		add_extras(sample, store, r, other_addresses, SLOT_ADDRESS, "addr_", TYPE_ADDRESS);
		add_extras(sample, store, r, other_counters, SLOT_COUNTER, "lat_", TYPE_UNSIGNED);
		add_extras(sample, store, r, other_contexts, SLOT_CONTEXT, "context_", TYPE_UNSIGNED);
	}
	return derived;
}
