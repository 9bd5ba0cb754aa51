#include "spe/fields.h"

/* Bit 55 says which half of the address space it is in, whatever the exception level and security state. */
static uint64_t virtual_address(uint64_t payload)
{
	return (address_bits(payload) ^ BIT(55)) - BIT(55);
}

/* Fields are stored whether or not they are there, as a branch on that would often be mispredicted. */
ALWAYS_INLINE void set_if(struct record *r, uint64_t *present, bool condition, unsigned field, uint64_t number)
{
	r->values[field].number = number;
	*present |= (uint64_t)condition << field;
}

static uint64_t describe_addresses(const struct sample *sample, struct record *r)
{
	const uint64_t *payloads = sample->payloads + SLOT_ADDRESS;
	uint64_t pc = payloads[ADDRESS_PC], target = payloads[ADDRESS_TARGET], va = payloads[ADDRESS_VIRTUAL];
	uint64_t pa = payloads[ADDRESS_PHYSICAL], previous = payloads[ADDRESS_PREV_TARGET], present = 0;
	uint32_t seen = sample->seen[PACKET_ADDRESS];
	bool has_pc = seen >> ADDRESS_PC & 1, has_target = seen >> ADDRESS_TARGET & 1;
	bool has_va = seen >> ADDRESS_VIRTUAL & 1, has_pa = seen >> ADDRESS_PHYSICAL & 1;
	bool has_previous = seen >> ADDRESS_PREV_TARGET & 1;

	set_if(r, &present, has_pc, SPE_MODE, address_el(pc) ? MODE_KERNEL : MODE_USER);
	set_if(r, &present, has_pc, SPE_PC, virtual_address(pc));
	set_if(r, &present, has_pc, SPE_EL, address_el(pc));
	set_if(r, &present, has_pc, SPE_NS, address_ns(pc));
	set_if(r, &present, has_pc & bits_of(pc, 60, 60), SPE_NSE, 1);
	set_if(r, &present, has_target, SPE_TARGET, virtual_address(target));
	set_if(r, &present, has_target, SPE_TARGET_EL, address_el(target));
	set_if(r, &present, has_target, SPE_TARGET_NS, address_ns(target));
	set_if(r, &present, has_va, SPE_VA, virtual_address(va));
	set_if(r, &present, has_va, SPE_TAG, va >> 56);
	set_if(r, &present, has_pa, SPE_PA, address_bits(pa));
	set_if(r, &present, has_pa, SPE_PA_NS, address_ns(pa));
	set_if(r, &present, has_pa, SPE_PA_CH, address_ch(pa));
	set_if(r, &present, has_pa, SPE_PA_PAT, address_pat(pa));
	set_if(r, &present, has_previous, SPE_PREV_TARGET, virtual_address(previous));
	set_if(r, &present, has_previous, SPE_PREV_TARGET_EL, address_el(previous));
	set_if(r, &present, has_previous, SPE_PREV_TARGET_NS, address_ns(previous));
	return present;
}

static uint64_t describe_operation(const struct sample *sample, const struct core *core, struct sample_store *store,
				   struct record *r)
{
	unsigned class = sample->last_index[PACKET_OPERATION];
	uint8_t payload = (uint8_t)sample->payloads[SLOT_OPERATION + class];
	struct operation *operation = &store->operations[class][payload];
	uint64_t present = 0, data_src;

	/* The few that have no flags are worked out each time. */
	if (UNLIKELY(!operation->flags && operation->op != OP_BRANCH))
		*operation = operation_decode(class, payload);
	set_if(r, &present, operation->op != OP_COUNT, SPE_OP, operation->op);
	set_if(r, &present, operation->flags, SPE_FLAGS, operation->flags);
	set_if(r, &present, operation->vector_length, SPE_EVLEN, operation->vector_length);
	set_if(r, &present, operation->tile_size, SPE_ETS, operation->tile_size);
	set_if(r, &present, operation->is_reserved, SPE_OP_CLASS, class);
	set_if(r, &present, operation->is_reserved, SPE_OP_PAYLOAD, payload);
	if (!operation_has_level(operation))
		return present;
	data_src =
		core_data_src(core, operation->op, sample->seen[PACKET_SOURCE] ? &sample->payloads[SLOT_SOURCE] : NULL,
			      sample_events(sample));
	set_if(r, &present, true, SPE_DATA_SRC, data_src);
	set_if(r, &present, data_src_level(data_src), SPE_MEM_LEVEL, data_src_level(data_src));
	set_if(r, &present, data_src_snoop(data_src), SPE_MEM_SNOOP, data_src_snoop(data_src));
	return present;
}

/* Packets with an index that has no field are kept under their number. */
static void add_extras(const struct sample *sample, struct sample_store *store, struct record *r, uint64_t indices,
		       unsigned first_slot, const char *prefix, enum type type)
{
	while (indices) {
		unsigned index = take_lowest_bit(&indices), slot = first_slot + index;
		char *key = store->keys[slot], *end = put_unsigned(put_bytes(key, prefix, strlen(prefix)), index);

		store->extras[r->extra_count++] =
			(struct extra){ { key, (size_t)(end - key) }, type, { sample->payloads[slot], NULL } };
	}
	r->extras = store->extras;
}

void sample_describe(const struct sample *sample, const struct core *core, struct sample_store *store, struct record *r)
{
	const uint32_t *seen = sample->seen;
	const uint64_t *payloads = sample->payloads;
	uint64_t present = describe_addresses(sample, r);
	uint32_t other_addresses = seen[PACKET_ADDRESS] >> ADDRESS_KNOWN << ADDRESS_KNOWN;
	uint32_t other_counters = seen[PACKET_COUNTER] >> COUNTER_KNOWN << COUNTER_KNOWN;
	uint32_t contexts = seen[PACKET_CONTEXT] & (BIT(CONTEXT_EL1) | BIT(CONTEXT_EL2));
	/* With both, the one at EL1 is a guest's, and the host's thread is the one at EL2. */
	unsigned context = contexts >> CONTEXT_EL2;
	uint32_t other_contexts = seen[PACKET_CONTEXT] & ~(1U << context);
	enum source source = core_source(core, payloads[SLOT_SOURCE]);

	if (seen[PACKET_OPERATION])
		present |= describe_operation(sample, core, store, r);
	for (unsigned i = 0; i < COUNTER_KNOWN; i++)
		set_if(r, &present, seen[PACKET_COUNTER] >> i & 1, SPE_TOTAL_LAT + i, payloads[SLOT_COUNTER + i]);
	set_if(r, &present, contexts, SPE_CONTEXT, payloads[SLOT_CONTEXT + context]);
	set_if(r, &present, seen[PACKET_SOURCE], SPE_SOURCE, payloads[SLOT_SOURCE]);
	set_if(r, &present, seen[PACKET_SOURCE] && source, SPE_SOURCE_NAME, source);
	set_if(r, &present, seen[PACKET_TIMESTAMP], SPE_TICKS, payloads[SLOT_TIMESTAMP]);
	r->present |= present;
	if (sample_events(sample) && store->wanted & BIT(SPE_EVENTS)) {
		const char *end = put_event_list(store->events, payloads[SLOT_EVENTS], core->names_late_prefetch);

		record_set_data(r, SPE_EVENTS, store->events, (size_t)(end - store->events));
	}
	if (UNLIKELY(other_addresses | other_counters | other_contexts)) {
		add_extras(sample, store, r, other_addresses, SLOT_ADDRESS, "addr_", TYPE_ADDRESS);
		add_extras(sample, store, r, other_counters, SLOT_COUNTER, "lat_", TYPE_UNSIGNED);
		add_extras(sample, store, r, other_contexts, SLOT_CONTEXT, "context_", TYPE_UNSIGNED);
	}
}
