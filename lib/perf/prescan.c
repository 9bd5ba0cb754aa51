#include "perf/prescan.h"

#include <fnmatch.h>

#include "base/parse.h"
#include "perf/frame.h"
#include "tracefmt/metadata.h"

#define PMU_NAME_LIMIT 256
#define PRESCAN_LIMIT (8 * MIB)

static struct attr *attr_at(struct perf_recording *rec, uint64_t index)
{
	return index < rec->attrs.list.count ? rec->attrs.list.items[index] : NULL;
}

/* The first of its ids says which event a description is of; without ids, its position does. */
static void read_names(struct perf_recording *rec, struct cursor c)
{
	uint32_t count = cursor_u32(&c), attr_size = cursor_u32(&c);

	for (uint32_t i = 0; i < count && cursor_skip(&c, attr_size); i++) {
		uint64_t id_count = cursor_u32(&c);
		struct str name = cursor_text(&c, cursor_u32(&c));
		struct cursor ids = cursor_part(&c, 8 * id_count);
		struct attr *attr = id_count ? table_get(&rec->attrs.by_id, cursor_u64(&ids)) : NULL;

		attr_set_name(&rec->attrs, attr ? attr : attr_at(rec, i), name);
	}
}

static void read_pmus(struct perf_recording *rec, struct cursor c)
{
	struct table names = { 0 };

	for (uint32_t count = cursor_u32(&c); count && !c.failed; count--) {
		uint32_t type = cursor_u32(&c);
		struct str name = cursor_text(&c, cursor_u32(&c));

		if (name.len <= PMU_NAME_LIMIT)
			table_put(&names, type, intern_add(&rec->attrs.names, name));
	}
	for (size_t i = 0; names.count && i < rec->attrs.list.count; i++) {
		struct attr *attr = attr_at(rec, i);
		const struct interned *name = table_get(&names, attr_value(&rec->attrs, attr, ATTR_TYPE));

		if (name)
			attr->pmu = name->text;
	}
	table_free(&names);
}

static void read_groups(struct perf_recording *rec, struct cursor c)
{
	for (uint32_t count = cursor_u32(&c); count && cursor_skip(&c, cursor_u32(&c)); count--) {
		uint64_t leader = cursor_u32(&c), end = leader + cursor_u32(&c), i;
		bool has_counters = false;

		/* If one event of a group logs branch counters, the branch stacks of all have them. */
		for (i = leader; i < end && attr_at(rec, i) && attr_at(rec, i)->leader < 0; i++)
			has_counters |= attr_at(rec, i)->has_branch_counters;
		while (i-- > leader) {
			attr_at(rec, i)->leader = (int64_t)leader;
			attr_at(rec, i)->has_branch_counters = has_counters;
		}
	}
}

/* simpleperf lists its events as lines of "name,type,config". */
static void read_meta_info(struct perf_recording *rec, struct cursor c)
{
	while (c.left) {
		struct str key = cursor_string(&c), lines = cursor_string(&c);

		while (lines.len && str_is(key, "event_type_info")) {
			struct str line = str_split(&lines, '\n'), name = str_split(&line, ',');
			uint64_t type, config;

			if (parse_unsigned(str_split(&line, ','), &type) && parse_unsigned(line, &config))
				attrs_offer_name(&rec->attrs, type, config, name);
		}
	}
}

static void take_format(void *context, const struct record *r)
{
	struct perf_recording *rec = context;
	char *name;

	if (perf_kind_of(r) == KIND_TRACING && !rec->word_size)
		rec->word_size = (unsigned)record_number(r, TRACING_LONG_SIZE, 0);
	if (perf_kind_of(r) != KIND_FORMAT || !record_has(r, FORMAT_ID))
		return;
	name = mem_printf("%.*s:%.*s", STR_ARGS(record_str(r, FORMAT_SYSTEM)), STR_ARGS(record_str(r, FORMAT_EVENT)));
	attrs_offer_name(&rec->attrs, EVENT_TRACEPOINT, r->values[FORMAT_ID].number, str_of(name));
	free(name);
}

static void read_tracepoints(struct perf_recording *rec, struct cursor c)
{
	struct diag silent = { .is_silent = true };
	struct input in;

	input_from_memory(&in, cursor_bytes(&c, c.left), 0, &silent);
	tracing_read_block(&in, &(struct sink){ .take = take_format, .context = rec });
}

static void read_arch(struct perf_recording *rec, struct cursor c)
{
	static const struct {
		const char *pattern;
		unsigned word_size;
	} machines[] = {
		{ "*64*", 8 }, { "s390x", 8 }, { "alpha", 8 }, { "i?86", 4 },  { "arm*", 4 },
		{ "*32", 4 },  { "ppc", 4 },   { "s390", 4 },  { "mips*", 4 },
	};
	struct str arch = cursor_text(&c, cursor_u32(&c));
	char *name = mem_printf("%.*s", STR_ARGS(arch));

	for (size_t i = COUNT_OF(machines); i--;)
		if (!fnmatch(machines[i].pattern, name, 0))
			rec->word_size = machines[i].word_size;
	rec->is_arm = str_starts(str_of(name), "arm") || str_starts(str_of(name), "aarch64");
	free(name);
}

static void read_cpus(struct perf_recording *rec, struct cursor c)
{
	uint32_t available = cursor_u32(&c), online = cursor_u32(&c);

	/* Old versions wrote the two the other way round. */
	rec->cpu_count = u64_max(available, online);
}

static void (*const feature_readers[])(struct perf_recording *, struct cursor) = {
	[FEAT_TRACING_DATA] = read_tracepoints,
	[FEAT_ARCH] = read_arch,
	[FEAT_NRCPUS] = read_cpus,
	[FEAT_EVENT_DESC] = read_names,
	[FEAT_PMU_MAPPINGS] = read_pmus,
	[FEAT_GROUP_DESC] = read_groups,
	[FEAT_SIMPLEPERF_META_INFO] = read_meta_info,
};

bool prescan_needs_feature(uint64_t number)
{
	return number < COUNT_OF(feature_readers) && feature_readers[number];
}

void prescan_feature(struct perf_recording *rec, uint64_t number, struct cursor body)
{
	if (prescan_needs_feature(number))
		feature_readers[number](rec, body);
}

void prescan_record(struct perf_recording *rec, const struct raw_record *raw)
{
	enum { UPDATE_OF_NAME = 2 };
	struct cursor c = raw->body;
	uint64_t number = cursor_u64(&c);

	if (raw->type == RECORD_FEATURE) {
		prescan_feature(rec, number, c);
	} else if (raw->type == RECORD_EVENT_TYPE) {
		attrs_offer_name(&rec->attrs, EVENT_TRACEPOINT, number, cursor_text(&c, c.left));
	} else if (raw->type == RECORD_EVENT_UPDATE && number == UPDATE_OF_NAME) {
		struct attr *attr = table_get(&rec->attrs.by_id, cursor_u64(&c));

		attr_set_name(&rec->attrs, attr, cursor_text(&c, c.left));
	}
}

static bool ends_prescan(uint32_t type)
{
	return type == RECORD_SAMPLE || type == RECORD_FINISHED_ROUND || type == RECORD_FINISHED_INIT ||
	       type == RECORD_AUXTRACE || type == RECORD_COMPRESSED || type == RECORD_COMPRESSED2;
}

void prescan_first_records(struct perf_recording *rec, struct input *in, uint64_t size)
{
	size_t limit = size_min(size, PRESCAN_LIMIT);

	for (size_t at = 0, len; at < limit && input_need(in, at + RECORD_HEADER_SIZE); at += len) {
		struct raw_record raw;
		struct cursor c;

		len = frame_header(in->pos + at, rec->big, 0, &raw);
		if (ends_prescan(raw.type) || len < RECORD_HEADER_SIZE || len > limit - at || !input_need(in, at + len))
			return;
		frame_body(&raw, in->pos + at, len, rec->big);
		c = raw.body;
		if (tracing_payload_size(&raw)) {
			size_t payload = tracing_payload_size(&raw);

			if (payload > limit - at - len || !input_need(in, at + len + payload))
				return;
			prescan_feature(rec, FEAT_TRACING_DATA, cursor_over(in->pos + at + len, payload, rec->big));
			len += payload;
		} else if (holds_text(&raw) && raw.type != RECORD_SIMPLEPERF_KERNEL_SYMBOL) {
			prescan_feature(rec, FEAT_TRACING_DATA, cursor_part(&c, cursor_u32(&c)));
		} else if (raw.type == RECORD_ATTR && attrs_add_record(&rec->attrs, c)) {
			return;
		} else {
			prescan_record(rec, &raw);
		}
	}
}
