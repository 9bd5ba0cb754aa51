/* Records that stand for one line each, other than samples. */
#include "perf/decode.h"

#include <stdio.h>

/* What a layout's steps, and the function that finishes it, work on. */
struct decoding {
	struct perf_recording *rec;
	struct record *r;
	struct cursor c;
	uint16_t misc;
	const struct attr *attr; /* the record's event, if known */
	unsigned field;		 /* the next one to fill */
};

static void put_number(struct decoding *d, uint64_t number)
{
	record_set(d->r, d->field++, number);
}

static void put_str(struct decoding *d, struct str text)
{
	record_set_str(d->r, d->field++, text);
}

static void put_flag(struct decoding *d, unsigned mask)
{
	if (d->misc & mask)
		record_set(d->r, d->field, 1);
	d->field++;
}

static void put_columns(struct decoding *d, unsigned columns, uint64_t rows)
{
	list_take_columns(d->rec, d->r, d->field, columns, &d->c, rows);
	d->field += columns;
}

static void finish_mmap2(struct decoding *d)
{
	struct cursor identity = cursor_part(&d->c, 24);

	if (d->misc & MISC_MMAP_BUILD_ID) {
		size_t len = size_min(cursor_u8(&identity), 20);

		cursor_skip(&identity, 3);
		record_set_str(d->r, MMAP_BUILD_ID, cursor_bytes(&identity, len));
	} else {
		record_set(d->r, MMAP_MAJOR, cursor_u32(&identity));
		record_set(d->r, MMAP_MINOR, cursor_u32(&identity));
		record_set(d->r, MMAP_INODE, cursor_u64(&identity));
		record_set(d->r, MMAP_GENERATION, cursor_u64(&identity));
	}
	record_set(d->r, MMAP_PROT, cursor_u32(&d->c));
	record_set(d->r, MMAP_FLAGS, cursor_u32(&d->c));
	put_str(d, cursor_text(&d->c, d->c.left));
	put_flag(d, MISC_MMAP_DATA);
}

static void finish_read(struct decoding *d)
{
	if (!d->attr)
		return;
	counters_decode(d->rec, d->attr, &d->c, d->r, 0);
	record_set_str(d->r, READ_EVENT, d->attr->name);
}

static void finish_text_poke(struct decoding *d)
{
	size_t old_len = cursor_u16(&d->c), new_len = cursor_u16(&d->c);

	put_str(d, cursor_bytes(&d->c, old_len));
	put_str(d, cursor_bytes(&d->c, new_len));
}

static void finish_build_id(struct decoding *d)
{
	struct str id = cursor_bytes(&d->c, 20);
	size_t len = cursor_u8(&d->c);

	cursor_skip(&d->c, 3);
	id.len = d->misc & MISC_BUILD_ID_SIZE ? size_min(len, id.len) : id.len;
	put_str(d, id);
	put_str(d, cursor_text(&d->c, d->c.left));
}

static void finish_id_index(struct decoding *d)
{
	uint64_t count = cursor_u64(&d->c);

	put_columns(d, 4, count);
	if (d->c.left / 16 >= count)
		put_columns(d, 2, count);
}

static void finish_auxtrace_error(struct decoding *d)
{
	bool has_time = cursor_u32(&d->c);

	put_number(d, cursor_u64(&d->c));
	if (has_time)
		d->r->time = cursor_u64(&d->c);
	put_str(d, cursor_text(&d->c, size_min(d->c.left, 64)));
	for (int i = 0; i < 2 && d->c.left >= 4; i++)
		put_number(d, (uint64_t)cursor_id(&d->c));
}

/* From 2,730 threads on, the record's size overflows its 16 bits, and perf writes only as much as it then says. */
static void finish_thread_map(struct decoding *d)
{
	enum { ENTRY_SIZE = 24 };
	uint64_t count = d->c.left ? cursor_u64(&d->c) : 0;

	if (count > d->c.left / ENTRY_SIZE && (uint16_t)(count * ENTRY_SIZE) == d->c.left) {
		record_set(d->r, THREAD_MAP_OMITTED, count - d->c.left / ENTRY_SIZE);
		count = d->c.left / ENTRY_SIZE;
	}
	for (count = cursor_count(&d->c, count, ENTRY_SIZE); count; count--) {
		list_add(d->rec, d->r, THREAD_MAP_TIDS, cursor_u64(&d->c));
		list_add_text(d->rec, d->r, THREAD_MAP_COMMS, cursor_text(&d->c, 16));
	}
}

static void finish_cpu_map(struct decoding *d)
{
	enum { LIST, MASK, RANGE };
	struct cursor *c = &d->c;
	unsigned form = cursor_u16(c);
	size_t count = form == RANGE ? 0 : cursor_u16(c), width;

	if (form == LIST) {
		for (count = cursor_count(c, count, 2); count; count--)
			list_add(d->rec, d->r, d->field, (uint64_t)(int16_t)cursor_u16(c));
	} else if (form == MASK) {
		width = cursor_u16(c) == 8 ? 8 : 4;
		cursor_skip(c, width - 4);
		for (size_t i = 0; i < count && !c->failed; i++)
			for (uint64_t word = cursor_uint(c, width); word;)
				list_add(d->rec, d->r, d->field, 8 * width * i + take_lowest_bit(&word));
	} else if (form == RANGE) {
		bool any_cpu = cursor_u8(c);
		size_t first = cursor_skip(c, 1) ? cursor_u16(c) : 0, last = cursor_u16(c);

		if (any_cpu)
			list_add(d->rec, d->r, d->field, UINT64_MAX);
		/* Few bytes name many CPUs here, so a damaged range must not run on. */
		if (last >= CPUS_LIMIT && first < last)
			cursor_fail(c);
		for (; first <= last && last < CPUS_LIMIT; first++)
			list_add(d->rec, d->r, d->field, first);
	}
}

static void finish_event_update(struct decoding *d)
{
	enum { UNIT, SCALE, NAME, CPUS };
	uint64_t what = record_number(d->r, UPDATE_TYPE, 0), bits;
	struct buffer *text = &d->rec->lists[UPDATE_VALUE];
	double scale;

	if (what == UNIT || what == NAME) {
		put_str(d, cursor_text(&d->c, d->c.left));
	} else if (what == SCALE) {
		bits = cursor_u64(&d->c);
		memcpy(&scale, &bits, sizeof scale);
		text->len = 0;
		snprintf(buffer_room(text, PUT_MAX), PUT_MAX, "%.15g", scale);
		put_str(d, str_of(text->data));
	} else if (what == CPUS) {
		d->field = UPDATE_CPUS;
		finish_cpu_map(d);
	}
}

static void finish_bpf_metadata(struct decoding *d)
{
	put_str(d, cursor_text(&d->c, 16));
	for (size_t count = cursor_count(&d->c, cursor_u64(&d->c), 64 + 256); count; count--) {
		list_add_text(d->rec, d->r, BPF_METADATA_KEYS, cursor_text(&d->c, 64));
		list_add_text(d->rec, d->r, BPF_METADATA_VALUES, cursor_text(&d->c, 256));
	}
}

/* Six counters of 32 bits and then wider ones for a CPU; only narrow ones for a domain. */
static void finish_schedstat(struct decoding *d)
{
	for (size_t i = 0; d->c.left >= 4 && !d->c.failed; i++)
		list_add(d->rec, d->r, d->field,
			 cursor_uint(&d->c, i >= 6 && perf_kind_of(d->r) == KIND_SCHEDSTAT_CPU ? 8 : 4));
}

static void finish_unwound_chain(struct decoding *d)
{
	uint64_t count = cursor_u64(&d->c);

	put_columns(d, 1, count);
	put_columns(d, 1, count);
}

/* What a record holds, in its order. Each step up to EVENT_NAME fills the kind's next field. */
enum step {
	U8 = 1,
	U16 = 2,
	U32 = 4,
	U64 = 8,
	I32,
	BPF_TAG,
	SIZE_OF_REST,
	REST_AS_TEXT,
	REST_AS_BYTES,
	REST_AS_U64S,
	COUNTED_U64S,
	COUNTED_PAIRS, /* two fields */
	CPU_MODE,
	IS_SWITCH_OUT,
	IF_FLAG, /* the layout's bit of misc; the field is absent if it is clear */
	EVENT_ID,
	EVENT_NAME,
	CPU,
	PID,
	TID,
	SKIP16,
	SKIP32,
	SKIP64,
	MAY_END,
};

#define RECORD(name) .type = RECORD_##name, .kind = KIND_##name
#define TIME_AT(offset) .has_time = true, .time_offset = (offset)

static const struct layout {
	enum record_type type;
	enum perf_kind kind;
	uint8_t steps[9]; /* up to a 0 */
	void (*finish)(struct decoding *);
	uint16_t flag;
	bool has_time; /* in its body, for when there is no sample_id */
	uint8_t time_offset;
} layouts[] = {
	{ RECORD(MMAP), { CPU_MODE, PID, TID, U64, U64, U64, REST_AS_TEXT, IF_FLAG }, .flag = MISC_MMAP_DATA },
	{ RECORD(LOST), { EVENT_ID, U64, EVENT_NAME } },
	{ RECORD(COMM), { PID, TID, REST_AS_TEXT, IF_FLAG }, .flag = MISC_COMM_EXEC },
	{ RECORD(EXIT), { PID, I32, TID, I32 }, TIME_AT(16) },
	{ RECORD(THROTTLE), { SKIP64, EVENT_ID, U64, EVENT_NAME }, TIME_AT(0) },
	{ RECORD(UNTHROTTLE), { SKIP64, EVENT_ID, U64, EVENT_NAME }, TIME_AT(0) },
	{ RECORD(FORK), { PID, I32, TID, I32, IF_FLAG }, .flag = MISC_SYNTHETIC_FORK, TIME_AT(16) },
	{ RECORD(READ), { PID, TID }, finish_read },
	{ RECORD(MMAP2), { CPU_MODE, PID, TID, U64, U64, U64 }, finish_mmap2 },
	{ RECORD(AUX), { U64, U64, U64, EVENT_NAME } },
	{ RECORD(ITRACE_START), { PID, TID } },
	{ RECORD(LOST_SAMPLES), { U64, IF_FLAG, EVENT_NAME }, .flag = MISC_LOST_BY_FILTER },
	{ RECORD(SWITCH), { IS_SWITCH_OUT, IF_FLAG }, .flag = MISC_SWITCH_PREEMPT },
	{ RECORD(SWITCH_CPU_WIDE), { IS_SWITCH_OUT, IF_FLAG, I32, I32 }, .flag = MISC_SWITCH_PREEMPT },
	{ RECORD(NAMESPACES), { PID, TID, COUNTED_PAIRS } },
	{ RECORD(KSYMBOL), { U64, U32, U16, U16, REST_AS_TEXT } },
	{ RECORD(BPF_EVENT), { U16, U16, U32, BPF_TAG } },
	{ RECORD(CGROUP), { U64, REST_AS_TEXT } },
	{ RECORD(TEXT_POKE), { U64 }, finish_text_poke },
	{ RECORD(AUX_OUTPUT_HW_ID), { U64 } },
	{ RECORD(CALLCHAIN_DEFERRED), { U64, COUNTED_U64S } },
	{ RECORD(EVENT_TYPE), { U64, REST_AS_TEXT } },
	{ RECORD(TRACING_DATA), { U32 } },
	{ RECORD(BUILD_ID), { CPU_MODE, PID }, finish_build_id },
	{ RECORD(FINISHED_ROUND) },
	{ RECORD(ID_INDEX), .finish = finish_id_index },
	{ RECORD(AUXTRACE_INFO), { U32, SKIP32, REST_AS_U64S } },
	{ RECORD(AUXTRACE), { U64, U64, U64, U32, TID, CPU } },
	{ RECORD(AUXTRACE_ERROR), { U32, U32, CPU, PID, TID }, finish_auxtrace_error },
	{ RECORD(THREAD_MAP), .finish = finish_thread_map },
	{ RECORD(CPU_MAP), .finish = finish_cpu_map },
	{ RECORD(STAT_CONFIG), { COUNTED_PAIRS } },
	{ RECORD(STAT), { EVENT_ID, I32, I32, U64, U64, U64, EVENT_NAME } },
	{ RECORD(STAT_ROUND), { U64, U64 } },
	{ RECORD(EVENT_UPDATE), { U64, EVENT_ID, EVENT_NAME }, finish_event_update },
	{ RECORD(TIME_CONV), { U64, U64, U64, MAY_END, U64, U64, U8, U8 } },
	{ RECORD(COMPRESSED), { SIZE_OF_REST } },
	{ RECORD(FINISHED_INIT) },
	{ RECORD(COMPRESSED2), { U64 } },
	{ RECORD(BPF_METADATA), .finish = finish_bpf_metadata },
	{ RECORD(SCHEDSTAT_CPU), { SKIP64, CPU, U16, SKIP16 }, finish_schedstat, TIME_AT(0) },
	{ RECORD(SCHEDSTAT_DOMAIN), { SKIP64, CPU, U16, U16 }, finish_schedstat, TIME_AT(0) },
	{ RECORD(SIMPLEPERF_KERNEL_SYMBOL), { U32 } },
	{ RECORD(SIMPLEPERF_DSO), { U64, U64, U64, REST_AS_TEXT } },
	{ RECORD(SIMPLEPERF_SYMBOL), { U64, U64, U64, REST_AS_TEXT } },
	{ RECORD(SIMPLEPERF_SPLIT), { SIZE_OF_REST } },
	{ RECORD(SIMPLEPERF_SPLIT_END) },
	{ RECORD(SIMPLEPERF_EVENT_ID), { COUNTED_PAIRS } },
	{ RECORD(SIMPLEPERF_CALLCHAIN), { PID, TID, U64, SKIP64 }, finish_unwound_chain, TIME_AT(16) },
	{ RECORD(SIMPLEPERF_UNWINDING), { REST_AS_BYTES }, TIME_AT(0) },
	{ RECORD(SIMPLEPERF_TRACING_DATA), { U32 } },
	{ RECORD(SIMPLEPERF_DEBUG), { SKIP64, REST_AS_TEXT }, TIME_AT(0) },
};

static const struct layout *layout_of(const struct raw_record *raw)
{
	/* hiperf has its own meaning for this type, and a body. */
	if (raw->type == RECORD_FINISHED_INIT && raw->body.left)
		return NULL;
	for (size_t i = 0; i < COUNT_OF(layouts); i++)
		if (layouts[i].type == raw->type)
			return &layouts[i];
	return NULL;
}

static void take_step(struct decoding *d, const struct layout *layout, enum step step)
{
	struct cursor *c = &d->c;

	/* clang-format off */
	switch (step) {
	case U8: case U16: case U32: case U64: put_number(d, cursor_uint(c, step)); break;
	case I32: put_number(d, (uint64_t)cursor_id(c)); break;
	case BPF_TAG: put_str(d, cursor_bytes(c, 8)); break;
	case SIZE_OF_REST: put_number(d, c->left); break;
	case REST_AS_TEXT: put_str(d, cursor_text(c, c->left)); break;
	case REST_AS_BYTES: put_str(d, cursor_bytes(c, c->left)); break;
	case REST_AS_U64S: put_columns(d, 1, c->left / 8); break;
	case COUNTED_U64S: put_columns(d, 1, cursor_u64(c)); break;
	case COUNTED_PAIRS: put_columns(d, 2, cursor_u64(c)); break;
	case CPU_MODE: put_number(d, mode_of_misc(d->misc)); break;
	case IS_SWITCH_OUT: put_number(d, (d->misc & MISC_SWITCH_OUT) != 0); break;
	case IF_FLAG: put_flag(d, layout->flag); break;
	case CPU: d->r->cpu = cursor_id(c); break;
	case PID: d->r->pid = cursor_id(c); break;
	case TID: d->r->tid = cursor_id(c); break;
	case SKIP16: cursor_skip(c, 2); break;
	case SKIP32: cursor_skip(c, 4); break;
	case SKIP64: cursor_skip(c, 8); break;
	case MAY_END: break;
	/* clang-format on */
	case EVENT_ID:
		put_number(d, cursor_u64(c));
		if (d->rec->attrs.list.count != 1)
			d->attr = table_get(&d->rec->attrs.by_id, d->r->values[d->field - 1].number);
		else
			d->attr = d->rec->attrs.first;
		break;
	case EVENT_NAME:
		if (d->attr && d->attr->announced)
			record_set_str(d->r, d->field, d->attr->name);
		d->field++;
		break;
	}
}

uint64_t sideband_time(const struct perf_recording *rec, const struct raw_record *raw)
{
	const struct layout *layout = layout_of(raw);
	uint64_t time = raw->type < RECORD_FIRST_USER ? trailer_read(rec, raw).time : NO_TIME;
	struct cursor c = raw->body;

	if (time == NO_TIME && layout && layout->has_time && !(raw->misc & MISC_SYNTHETIC_FORK) &&
	    cursor_skip(&c, layout->time_offset))
		time = cursor_u64(&c);
	return time ? time : NO_TIME;
}

void sideband_decode_unknown(const struct raw_record *raw, struct record *r)
{
	record_start(r, &perf_kinds[KIND_UNKNOWN]);
	r->time = raw->time;
	record_set(r, UNKNOWN_TYPE, raw->type);
	record_set(r, UNKNOWN_MISC, raw->misc);
	record_set_data(r, UNKNOWN_HEX, raw->body.pos, raw->body.left);
}

const char *sideband_decode(struct perf_recording *rec, const struct raw_record *raw, struct record *r)
{
	const struct layout *layout = layout_of(raw);
	struct decoding d = { .rec = rec, .r = r, .c = raw->body, .misc = raw->misc };

	if (layout)
		record_start(r, &perf_kinds[layout->kind]);
	else
		sideband_decode_unknown(raw, r);
	r->time = raw->time;
	if (raw->type < RECORD_FIRST_USER) {
		struct trailer trailer = trailer_read(rec, raw);

		r->cpu = trailer.cpu;
		r->pid = trailer.pid;
		r->tid = trailer.tid;
		d.attr = trailer.attr;
	}
	if (!layout)
		return NULL;
	for (const uint8_t *step = layout->steps; *step && (*step != MAY_END || d.c.left); step++)
		take_step(&d, layout, *step);
	if (layout->finish)
		layout->finish(&d);
	return d.c.failed ? "is too short for what it holds, or past a limit" : NULL;
}
