#include "perf/attrs.h"

#include <inttypes.h>

#define TRAILER_FIELDS (HAS_TID | HAS_TIME | HAS_ID | HAS_STREAM_ID | HAS_CPU | HAS_IDENTIFIER)
#define KNOWN_SIZE 144

static const struct wire_field {
	uint8_t offset, size;
	bool always; /* shown even when it is 0 */
} wire_fields[] = {
	[ATTR_TYPE] = { 0, 4, true },
	[ATTR_SIZE] = { 4, 4, true },
	[ATTR_CONFIG] = { 8, 8, true },
	[ATTR_PERIOD] = { 16, 8, false },
	[ATTR_SAMPLE_TYPE] = { 24, 8, true },
	[ATTR_READ_FORMAT] = { 32, 8, false },
	[ATTR_FLAGS] = { 40, 8, false },
	[ATTR_WAKEUP] = { 48, 4, false },
	[ATTR_BP_TYPE] = { 52, 4, false },
	[ATTR_CONFIG1] = { 56, 8, true },
	[ATTR_CONFIG2] = { 64, 8, true },
	[ATTR_BRANCH_SAMPLE_TYPE] = { 72, 8, false },
	[ATTR_USER_REGS_MASK] = { 80, 8, false },
	[ATTR_USER_STACK_SIZE] = { 88, 4, false },
	[ATTR_CLOCKID] = { 92, 4, false },
	[ATTR_INTR_REGS_MASK] = { 96, 8, false },
	[ATTR_AUX_WATERMARK] = { 104, 4, false },
	[ATTR_MAX_STACK] = { 108, 2, false },
	[ATTR_AUX_SAMPLE_SIZE] = { 112, 4, false },
	[ATTR_AUX_ACTION] = { 116, 4, false },
	[ATTR_SIG_DATA] = { 120, 8, false },
	[ATTR_CONFIG3] = { 128, 8, true },
	[ATTR_CONFIG4] = { 136, 8, true },
};

static bool has_field(const struct attr *attr, unsigned field)
{
	return wire_fields[field].size && (size_t)wire_fields[field].offset + wire_fields[field].size <= attr->wire.len;
}

uint64_t attr_value(const struct attrs *attrs, const struct attr *attr, unsigned field)
{
	return has_field(attr, field)
		       ? load_uint(attr->wire.data + wire_fields[field].offset, wire_fields[field].size, attrs->big)
		       : 0;
}

/* A big-endian compiler allocates bit fields from the top of the word. */
static uint64_t mirror_flags(uint64_t word)
{
	uint64_t flags = 0;

	for (unsigned bit = 0; bit < 64; bit++)
		flags |= (word >> (63 - bit) & 1) << bit;
	return (flags & ~FLAG_PRECISE_IP) | bits_of(word, 48, 47) << 15;
}

static uint64_t config_key(uint64_t type, uint64_t config)
{
	return hash_u64(config) + type;
}

const char *attrs_add(struct attrs *attrs, struct str wire, struct cursor ids)
{
	struct arena *arena = &attrs->names.arena;
	size_t id_count = ids.left / 8;
	struct attr *attr;
	uint64_t *list, key;

	if (attrs->list.count == ATTRS_LIMIT)
		return "more events than the limit of " STRING_OF(ATTRS_LIMIT);
	if (id_count > ATTR_IDS_LIMIT || (attrs->id_count += id_count) > IDS_LIMIT)
		return "more ids than the limit of " STRING_OF(ATTR_IDS_LIMIT) " an event or " STRING_OF(
			IDS_LIMIT) " in all";
	attr = *ARRAY_ADD(&attrs->list) = arena_alloc(arena, sizeof *attr);
	attr->index = attrs->list.count - 1;
	attrs->first = attrs->list.items[0];
	attrs->needs_ids = attr->index && attrs->first->sample_type & (HAS_ID | HAS_IDENTIFIER);
	attr->leader = NO_ID;
	attr->wire = arena_copy(arena, wire);
	attr->sample_type = attr_value(attrs, attr, ATTR_SAMPLE_TYPE);
	attr->read_format = attr_value(attrs, attr, ATTR_READ_FORMAT);
	attr->branch_sample_type = attr_value(attrs, attr, ATTR_BRANCH_SAMPLE_TYPE);
	attr->has_branch_counters = attr->branch_sample_type & BRANCH_COUNTERS;
	attr->user_regs_count = (size_t)__builtin_popcountll(attr_value(attrs, attr, ATTR_USER_REGS_MASK));
	attr->intr_regs_count = (size_t)__builtin_popcountll(attr_value(attrs, attr, ATTR_INTR_REGS_MASK));
	attr->period = attr_value(attrs, attr, ATTR_PERIOD);
	attr->flags = attr_value(attrs, attr, ATTR_FLAGS);
	if (attrs->big)
		attr->flags = mirror_flags(attr->flags);
	if (attr->flags & FLAG_SAMPLE_ID_ALL)
		attr->trailer_size = size_of_fields(attr->sample_type, TRAILER_FIELDS);
	attr->time_offset = size_of_fields(attr->sample_type, HAS_IDENTIFIER | HAS_IP | HAS_TID);
	if (!(attr->sample_type & HAS_IDENTIFIER))
		attr->id_offset = size_of_fields(attr->sample_type, HAS_IP | HAS_TID | HAS_TIME | HAS_ADDR);
	attrs->has_times |= attr->trailer_size && (attr->sample_type & HAS_TIME);

	list = arena_alloc(arena, 8 * id_count);
	attr->ids = (struct str){ (const char *)list, 8 * id_count };
	for (size_t i = 0; i < id_count; i++)
		table_put(&attrs->by_id, list[i] = cursor_u64(&ids), attr);
	key = config_key(attr_value(attrs, attr, ATTR_TYPE), attr_value(attrs, attr, ATTR_CONFIG));
	if (!table_get(&attrs->by_config, key))
		table_put(&attrs->by_config, key, attr);
	return NULL;
}

const char *attrs_add_record(struct attrs *attrs, struct cursor c)
{
	uint32_t size = c.left >= 8 ? load32(c.pos + 4, c.big) : 0;
	struct str wire = cursor_bytes(&c, size ? size : FIRST_ATTR_SIZE);

	return wire.len < FIRST_ATTR_SIZE ? "a damaged ATTR record" : attrs_add(attrs, wire, c);
}

void attrs_free(struct attrs *attrs)
{
	free(attrs->list.items);
	table_free(&attrs->by_id);
	table_free(&attrs->by_config);
	intern_free(&attrs->names);
}

void attr_set_name(struct attrs *attrs, struct attr *attr, struct str name)
{
	name.len = size_min(name.len, EVENT_NAME_LIMIT);
	if (attr && !attr->announced && name.len)
		attr->name = intern_add(&attrs->names, name)->text;
}

void attrs_offer_name(struct attrs *attrs, uint64_t type, uint64_t config, struct str name)
{
	struct attr *attr = table_get(&attrs->by_config, config_key(type, config));

	if (attr && !attr->name.data)
		attr_set_name(attrs, attr, name);
}

/* clang-format off */
static const char *const hardware[] = {
	"cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses", "bus-cycles",
	"stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles",
};
static const char *const software[] = {
	"cpu-clock", "task-clock", "page-faults", "context-switches", "cpu-migrations", "minor-faults", "major-faults",
	"alignment-faults", "emulation-faults", "dummy", "bpf-output", "cgroup-switches",
};
static const char *const caches[] = { "L1-dcache", "L1-icache", "LLC", "dTLB", "iTLB", "branch", "node" };
static const char *const cache_results[][2] = {
	{ "loads", "load-misses" }, { "stores", "store-misses" }, { "prefetches", "prefetch-misses" },
};
/* clang-format on */

/* For an event that the recording leaves unnamed. `pmu` may be empty. The caller frees the name. */
static char *event_name_for(uint64_t type, uint64_t config, struct str pmu)
{
	uint64_t cache = bits_of(config, 7, 0), operation = bits_of(config, 15, 8), result = config >> 16;

	if (type == EVENT_HARDWARE && config < COUNT_OF(hardware))
		return mem_printf("%s", hardware[config]);
	if (type == EVENT_SOFTWARE && config < COUNT_OF(software))
		return mem_printf("%s", software[config]);
	if (type == EVENT_HW_CACHE && cache < COUNT_OF(caches) && operation < COUNT_OF(cache_results) && result < 2)
		return mem_printf("%s-%s", caches[cache], cache_results[operation][result]);
	if (type == EVENT_TRACEPOINT)
		return mem_printf("tracepoint:%" PRIu64, config);
	if (type == EVENT_RAW)
		return mem_printf("r%" PRIx64, config);
	if (pmu.len)
		return mem_printf("%.*s/config=0x%" PRIx64 "/", STR_ARGS(pmu), config);
	return mem_printf("type%" PRIu64 "/config=0x%" PRIx64 "/", type, config);
}

static void settle_name(struct attrs *attrs, struct attr *attr)
{
	uint64_t type = attr_value(attrs, attr, ATTR_TYPE), config = attr_value(attrs, attr, ATTR_CONFIG);
	const struct attr *twin = table_get(&attrs->by_config, config_key(type, config));
	struct interned *name;

	if (!attr->name.data && twin->name.data)
		attr->name = twin->name;
	if (!attr->name.data) {
		char *made_up = event_name_for(type, config, attr->pmu);

		attr_set_name(attrs, attr, str_of(made_up));
		free(made_up);
	}
	name = intern_add(&attrs->names, attr->name);
	attr->name_is_shared = name->value;
	attr->is_off_cpu =
		type == EVENT_SOFTWARE && config == SOFTWARE_BPF_OUTPUT && str_starts(name->text, OFF_CPU_EVENT);
	attr->announced = true;
	name->value = attr;
}

void attr_announce(struct attrs *attrs, struct attr *attr, struct record *r)
{
	settle_name(attrs, attr);
	record_start(r, &perf_kinds[KIND_ATTR]);
	for (unsigned field = 0; field < COUNT_OF(wire_fields); field++)
		if (has_field(attr, field) && (wire_fields[field].always || attr_value(attrs, attr, field)))
			record_set(r, field, attr_value(attrs, attr, field));
	r->present &= ~(BIT(ATTR_PERIOD) | BIT(ATTR_CLOCKID));
	record_set(r, ATTR_INDEX, attr->index);
	record_set_str(r, ATTR_EVENT, attr->name);
	record_set(r, attr->flags & FLAG_FREQ ? ATTR_FREQ : ATTR_PERIOD, attr->period);
	record_set(r, ATTR_FLAGS, attr->flags & ~FLAG_PRECISE_IP);
	if (attr->flags & FLAG_PRECISE_IP)
		record_set(r, ATTR_PRECISE_IP, bits_of(attr->flags, 16, 15));
	if (attr->flags & FLAG_USE_CLOCKID)
		record_set(r, ATTR_CLOCKID, (uint64_t)(int32_t)attr_value(attrs, attr, ATTR_CLOCKID));
	if (attr->pmu.len)
		record_set_str(r, ATTR_PMU, attr->pmu);
	if (attr->leader >= 0)
		record_set(r, ATTR_LEADER, (uint64_t)attr->leader);
	if (attr->ids.len)
		record_set_data(r, ATTR_IDS, attr->ids.data, attr->ids.len / 8);
	if (attr->wire.len > KNOWN_SIZE)
		record_set_str(r, ATTR_TAIL, str_from(attr->wire, KNOWN_SIZE));
}

const struct attr *attrs_of_trailer(const struct attrs *attrs, const struct cursor *body)
{
	const struct attr *first = attrs->first;

	if (!attrs->needs_ids || !first->trailer_size)
		return first;
	if (first->sample_type & HAS_IDENTIFIER)
		return attrs_by_id_at(attrs, body, body->left - 8);
	return attrs_by_id_at(attrs, body,
			      body->left - size_of_fields(first->sample_type, HAS_ID | HAS_STREAM_ID | HAS_CPU));
}
