#include "perf/side.h"

#include <stdio.h>

#include "perf/sample.h"
#include "perf/trailer.h"

/* What a layout's steps, and the function that finishes it, work on. */
struct decoding {
	struct recording *rec;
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

static void put_span(struct decoding *d, struct span text)
{
	record_set_span(d->r, d->field++, text);
}

static void put_flag(struct decoding *d, unsigned bit)
{
	if (d->misc >> bit & 1)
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
		record_set_span(d->r, MMAP_BUILD_ID, cursor_bytes(&identity, len));
	} else {
		record_set(d->r, MMAP_MAJOR, cursor_u32(&identity));
		record_set(d->r, MMAP_MINOR, cursor_u32(&identity));
		record_set(d->r, MMAP_INODE, cursor_u64(&identity));
		record_set(d->r, MMAP_GENERATION, cursor_u64(&identity));
	}
	record_set(d->r, MMAP_PROT, cursor_u32(&d->c));
	record_set(d->r, MMAP_FLAGS, cursor_u32(&d->c));
	put_span(d, cursor_text(&d->c, d->c.left));
	put_flag(d, 13);
}

static void finish_read(struct decoding *d)
{
	if (!d->attr)
		return;
	counters_decode(d->rec, d->attr, &d->c, d->r, 0);
	record_set_span(d->r, READ_EVENT, d->attr->name);
}

static void finish_text_poke(struct decoding *d)
{
	size_t old_len = cursor_u16(&d->c), new_len = cursor_u16(&d->c);

	put_span(d, cursor_bytes(&d->c, old_len));
	put_span(d, cursor_bytes(&d->c, new_len));
}

static void finish_build_id(struct decoding *d)
{
	struct span id = cursor_bytes(&d->c, 20);
	size_t len = cursor_u8(&d->c);

	cursor_skip(&d->c, 3);
	id.len = d->misc & MISC_BUILD_ID_SIZE ? size_min(len, id.len) : id.len;
	put_span(d, id);
	put_span(d, cursor_text(&d->c, d->c.left));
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
	put_span(d, cursor_text(&d->c, size_min(d->c.left, 64)));
	for (int i = 0; i < 2 && d->c.left >= 4; i++)
		put_number(d, (uint64_t)cursor_id(&d->c));
}

static void finish_thread_map(struct decoding *d)
{
	for (size_t count = cursor_count(&d->c, cursor_u64(&d->c), 24); count; count--) {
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
		put_span(d, cursor_text(&d->c, d->c.left));
	} else if (what == SCALE) {
		bits = cursor_u64(&d->c);
		memcpy(&scale, &bits, sizeof scale);
		text->len = 0;
		snprintf(buffer_room(text, PUT_MAX), PUT_MAX, "%.15g", scale);
		put_span(d, span_of(text->data));
	} else if (what == CPUS) {
		d->field = UPDATE_CPUS;
		finish_cpu_map(d);
	}
}

static void finish_bpf_metadata(struct decoding *d)
{
	put_span(d, cursor_text(&d->c, 16));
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

/*
 * A layout has one letter for each thing in the record. These fill the kind's next field:
 *	1 2 4 8  unsigned of that size	i  signed 32 bits	t  8 bytes	z  the size of the rest
 *	s  text to the end		b  bytes to the end	r  64-bit numbers to the end
 *	l  a count and 64-bit numbers	p  a count and pairs of them, as two fields
 *	m  mode		D  bit 13 of misc as 0 or 1		d e f  bits 13 to 15 of misc, only if set
 *	v  the name of the record's event			n  an id, which also tells the event
 * These fill none:
 *	C P T  cpu, pid, tid		x y w  skip 2, 4, 8	?  the record may end here
 */
static const struct layout {
	uint32_t type;
	enum perf_kind kind;
	const char *steps;
	void (*finish)(struct decoding *);
	uint8_t time_at; /* 1 + where a time lies in the body */
} layouts[] = {
	{ 1, KIND_MMAP, "mPT888sd", NULL, 0 },
	{ 2, KIND_LOST, "n8v", NULL, 0 },
	{ 3, KIND_COMM, "PTsd", NULL, 0 },
	{ 4, KIND_EXIT, "PiTi", NULL, 1 + 16 },
	{ 5, KIND_THROTTLE, "wn8v", NULL, 1 },
	{ 6, KIND_UNTHROTTLE, "wn8v", NULL, 1 },
	{ 7, KIND_FORK, "PiTid", NULL, 1 + 16 },
	{ 8, KIND_READ, "PT", finish_read, 0 },
	{ 10, KIND_MMAP2, "mPT888", finish_mmap2, 0 },
	{ 11, KIND_AUX, "888v", NULL, 0 },
	{ 12, KIND_ITRACE_START, "PT", NULL, 0 },
	{ 13, KIND_LOST_SAMPLES, "8fv", NULL, 0 },
	{ 14, KIND_SWITCH, "De", NULL, 0 },
	{ 15, KIND_SWITCH_CPU_WIDE, "Deii", NULL, 0 },
	{ 16, KIND_NAMESPACES, "PTp", NULL, 0 },
	{ RECORD_KSYMBOL, KIND_KSYMBOL, "8422s", NULL, 0 },
	{ RECORD_BPF_EVENT, KIND_BPF_EVENT, "224t", NULL, 0 },
	{ 19, KIND_CGROUP, "8s", NULL, 0 },
	{ RECORD_TEXT_POKE, KIND_TEXT_POKE, "8", finish_text_poke, 0 },
	{ 21, KIND_AUX_OUTPUT_HW_ID, "8", NULL, 0 },
	{ 22, KIND_CALLCHAIN_DEFERRED, "8l", NULL, 0 },
	{ RECORD_EVENT_TYPE, KIND_EVENT_TYPE, "8s", NULL, 0 },
	{ RECORD_TRACING_DATA, KIND_TRACING_DATA, "4", NULL, 0 },
	{ RECORD_BUILD_ID, KIND_BUILD_ID, "mP", finish_build_id, 0 },
	{ RECORD_FINISHED_ROUND, KIND_FINISHED_ROUND, "", NULL, 0 },
	{ RECORD_ID_INDEX, KIND_ID_INDEX, "", finish_id_index, 0 },
	{ RECORD_AUXTRACE_INFO, KIND_AUXTRACE_INFO, "4yr", NULL, 0 },
	{ RECORD_AUXTRACE, KIND_AUXTRACE, "8884TC", NULL, 0 },
	{ 72, KIND_AUXTRACE_ERROR, "44CPT", finish_auxtrace_error, 0 },
	{ 73, KIND_THREAD_MAP, "", finish_thread_map, 0 },
	{ 74, KIND_CPU_MAP, "", finish_cpu_map, 0 },
	{ 75, KIND_STAT_CONFIG, "p", NULL, 0 },
	{ 76, KIND_STAT, "nii888v", NULL, 0 },
	{ 77, KIND_STAT_ROUND, "88", NULL, 0 },
	{ RECORD_EVENT_UPDATE, KIND_EVENT_UPDATE, "8nv", finish_event_update, 0 },
	{ 79, KIND_TIME_CONV, "888?8811", NULL, 0 },
	{ RECORD_COMPRESSED, KIND_COMPRESSED, "z", NULL, 0 },
	{ RECORD_FINISHED_INIT, KIND_FINISHED_INIT, "", NULL, 0 },
	{ RECORD_COMPRESSED2, KIND_COMPRESSED2, "8", NULL, 0 },
	{ 84, KIND_BPF_METADATA, "", finish_bpf_metadata, 0 },
	{ 85, KIND_SCHEDSTAT_CPU, "wC2x", finish_schedstat, 1 },
	{ 86, KIND_SCHEDSTAT_DOMAIN, "wC22", finish_schedstat, 1 },
	{ RECORD_SIMPLEPERF_KERNEL_SYMBOL, KIND_SIMPLEPERF_KERNEL_SYMBOL, "4", NULL, 0 },
	{ 32770, KIND_SIMPLEPERF_DSO, "888s", NULL, 0 },
	{ 32771, KIND_SIMPLEPERF_SYMBOL, "888s", NULL, 0 },
	{ RECORD_SIMPLEPERF_SPLIT, KIND_SIMPLEPERF_SPLIT, "z", NULL, 0 },
	{ RECORD_SIMPLEPERF_SPLIT_END, KIND_SIMPLEPERF_SPLIT_END, "", NULL, 0 },
	{ RECORD_SIMPLEPERF_EVENT_ID, KIND_SIMPLEPERF_EVENT_ID, "p", NULL, 0 },
	{ 32775, KIND_SIMPLEPERF_CALLCHAIN, "PT8w", finish_unwound_chain, 1 + 16 },
	{ 32776, KIND_SIMPLEPERF_UNWINDING, "b", NULL, 1 },
	{ RECORD_SIMPLEPERF_TRACING_DATA, KIND_SIMPLEPERF_TRACING_DATA, "4", NULL, 0 },
	{ 32778, KIND_SIMPLEPERF_DEBUG, "ws", NULL, 1 },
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

static void take_step(struct decoding *d, char step)
{
	struct cursor *c = &d->c;

	/* clang-format off */
	switch (step) {
	case 'i': put_number(d, (uint64_t)cursor_id(c)); break;
	case 't': put_span(d, cursor_bytes(c, 8)); break;
	case 'z': put_number(d, c->left); break;
	case 's': put_span(d, cursor_text(c, c->left)); break;
	case 'b': put_span(d, cursor_bytes(c, c->left)); break;
	case 'r': put_columns(d, 1, c->left / 8); break;
	case 'l': put_columns(d, 1, cursor_u64(c)); break;
	case 'p': put_columns(d, 2, cursor_u64(c)); break;
	case 'm': put_number(d, mode_of_misc(d->misc)); break;
	case 'D': put_number(d, d->misc >> 13 & 1); break;
	case 'd': case 'e': case 'f': put_flag(d, 13U + (unsigned)(step - 'd')); break;
	case 'C': d->r->cpu = cursor_id(c); break;
	case 'P': d->r->pid = cursor_id(c); break;
	case 'T': d->r->tid = cursor_id(c); break;
	case 'x': cursor_skip(c, 2); break;
	case 'y': cursor_skip(c, 4); break;
	case 'w': cursor_skip(c, 8); break;
	/* clang-format on */
	case 'n':
		put_number(d, cursor_u64(c));
		if (d->rec->attrs.list.count != 1)
			d->attr = table_get(&d->rec->attrs.by_id, d->r->values[d->field - 1].number);
		else
			d->attr = d->rec->attrs.list.items[0];
		break;
	case 'v':
		if (d->attr && d->attr->announced)
			record_set_span(d->r, d->field, d->attr->name);
		d->field++;
		break;
	default:
		put_number(d, cursor_uint(c, (size_t)(step - '0')));
	}
}

uint64_t side_time(const struct recording *rec, const struct raw_record *raw)
{
	const struct layout *layout = layout_of(raw);
	uint64_t time = raw->type < RECORD_FIRST_USER ? trailer_read(rec, raw).time : NO_TIME;
	struct cursor c = raw->body;

	if (time == NO_TIME && layout && layout->time_at && !(raw->misc & MISC_SYNTHETIC_FORK) &&
	    cursor_skip(&c, layout->time_at - 1U))
		time = cursor_u64(&c);
	return time ? time : NO_TIME;
}

void side_decode_unknown(const struct raw_record *raw, struct record *r)
{
	record_start(r, &perf_kinds[KIND_UNKNOWN]);
	r->time = raw->time;
	record_set(r, UNKNOWN_TYPE, raw->type);
	record_set(r, UNKNOWN_MISC, raw->misc);
	record_set_data(r, UNKNOWN_HEX, raw->body.pos, raw->body.left);
}

const char *side_decode(struct recording *rec, const struct raw_record *raw, struct record *r)
{
	const struct layout *layout = layout_of(raw);
	struct decoding d = { rec, r, raw->body, raw->misc, NULL, 0 };

	if (layout)
		record_start(r, &perf_kinds[layout->kind]);
	else
		side_decode_unknown(raw, r);
	r->time = raw->time;
	if (raw->type < RECORD_FIRST_USER) {
		struct trailer trailer = trailer_read(rec, raw);

		r->cpu = trailer.cpu;
		r->pid = trailer.pid;
		r->tid = trailer.tid;
		d.attr = trailer.attr_is_known ? trailer.attr : NULL;
	}
	if (!layout)
		return NULL;
	for (const char *step = layout->steps; *step && (*step != '?' || d.c.left); step++)
		if (*step != '?')
			take_step(&d, *step);
	if (layout->finish)
		layout->finish(&d);
	return d.c.failed ? "is too short for what it holds, or past a limit" : NULL;
}
