#include "perf/dispatch.h"

#include "perf/feature.h"
#include "tracefmt/metadata.h"

#define SAMPLES_AHEAD 16
#define LINE_RECORD_LIMIT MIB /* of a record that becomes one line */

void dispatcher_init(struct dispatcher *d, struct perf_recording *rec)
{
	*d = (struct dispatcher){ .rec = rec, .aux.rec = rec };
	order_init(&d->order, rec);
}

void dispatcher_drain(struct dispatcher *d)
{
	order_release(&d->order, UINT64_MAX);
	aux_drain(&d->aux);
}

void dispatch_in_order(struct dispatcher *d, struct raw_record *raw)
{
	struct perf_recording *rec = d->rec;
	uint64_t key = raw->time = record_time(rec, raw);
	bool is_skipped = raw->type == RECORD_SAMPLE && rec->options->skips_samples;

	/* Before perf 3.3 only samples had a time; the rest then stay behind the sample that they followed. */
	if (UNLIKELY(key == NO_TIME) && raw->type < RECORD_FIRST_USER && rec->attrs.first &&
	    !rec->attrs.first->trailer_size)
		key = d->order.last_key;
	if (!key || key == NO_TIME || rec->options->unsorted || raw->body.left > UINT16_MAX) {
		if (!is_skipped)
			deliver_record(rec, raw);
	} else if (is_skipped) {
		order_note_key(&d->order, key);
	} else {
		order_add(&d->order, raw, key);
	}
}

size_t dispatch_samples(struct dispatcher *d, struct str bytes, uint64_t offset, struct input *file)
{
	const struct perf_recording *rec = d->rec;
	size_t done = 0;

	while (bytes.len - done >= RECORD_HEADER_SIZE) {
		const uint8_t *at = (const uint8_t *)bytes.data + done;
		struct raw_record raw;
		size_t size = frame_header(at, HOST_IS_BIG, offset + done, &raw);

		if (raw.type != RECORD_SAMPLE || size < RECORD_HEADER_SIZE || size > bytes.len - done)
			break;
		/* Large samples tend to have one size, and lie too far apart for the CPU to see the pattern. */
		prefetch_bytes(at, SAMPLES_AHEAD * size, 1);
		frame_body(&raw, at, size, HOST_IS_BIG);
		raw.file = file;
		raw.time = record_time(rec, &raw);
		if (!raw.time || raw.time == NO_TIME)
			break;
		order_add(&d->order, &raw, raw.time);
		done += size;
	}
	return done;
}

static bool take_attr(struct dispatcher *d, const struct raw_record *raw)
{
	struct attrs *attrs = &d->rec->attrs;
	const char *problem;

	while (d->attr_records < attrs->list.count && attrs->list.items[d->attr_records]->announced)
		d->attr_records++;
	/* The scan has usually added it already. */
	if (d->attr_records == attrs->list.count && (problem = attrs_add_record(attrs, raw->body)))
		return STOP(d, raw->offset, "%s", problem);
	deliver_attr(d->rec, attrs->list.items[d->attr_records]);
	return true;
}

static void take_feature(struct perf_recording *rec, const struct raw_record *raw)
{
	struct cursor c = raw->body;
	uint64_t number = cursor_u64(&c);
	struct record r;

	if (c.left) {
		feature_emit(rec, number, c, raw->offset);
		return;
	}
	/* This ends the list. Its number is one past the writer's last feature, and names nothing. */
	record_start(&r, &perf_kinds[KIND_FEATURE]);
	record_set(&r, FEATURE_SIZE, 0);
	sink_put(rec->sink, &r);
}

/* The text that simpleperf keeps inside a record: tracing data or kallsyms. */
static void unpack_text(struct perf_recording *rec, const struct raw_record *raw)
{
	struct cursor c = raw->body;
	struct str text = cursor_bytes(&c, cursor_u32(&c));
	struct input in;

	if (c.failed) {
		diag_damage(rec->diag, raw->offset, "a record of type %" PRIu32 " is shorter than its text", raw->type);
	} else if (raw->type == RECORD_SIMPLEPERF_KERNEL_SYMBOL) {
		tracing_emit_table(PART_KALLSYMS, text, rec->sink);
	} else if (text.len) {
		input_from_memory(&in, text, raw->offset + RECORD_HEADER_SIZE + 4, rec->diag);
		tracing_read_block(&in, rec->sink);
	}
}

static void add_ids(struct attrs *attrs, struct cursor c)
{
	for (size_t count = cursor_count(&c, cursor_u64(&c), 16); count; count--) {
		uint64_t index = cursor_u64(&c), id = cursor_u64(&c);

		if (index < attrs->list.count)
			table_put(&attrs->by_id, id, attrs->list.items[index]);
	}
}

static bool take_joined(struct dispatcher *d, uint64_t offset)
{
	struct str bytes = buffer_str(&d->joined);
	struct raw_record raw;

	d->joined.len = 0;
	if (bytes.len < RECORD_HEADER_SIZE)
		return STOP(d, offset, "a SPLIT_END record ends nothing");
	frame_header((const uint8_t *)bytes.data, d->rec->big, offset, &raw);
	frame_body(&raw, (const uint8_t *)bytes.data, bytes.len, d->rec->big);
	if (raw.type == RECORD_SIMPLEPERF_SPLIT || raw.type == RECORD_SIMPLEPERF_SPLIT_END)
		return STOP(d, offset, "SPLIT records are nested");
	if (!holds_text(&raw))
		return dispatch(d, &raw);
	unpack_text(d->rec, &raw);
	return true;
}

bool dispatch(struct dispatcher *d, struct raw_record *raw)
{
	struct perf_recording *rec = d->rec;
	struct cursor body = raw->body;

	if (body.left > LINE_RECORD_LIMIT && !holds_text(raw))
		return STOP(d, raw->offset, "a record of %zu bytes is past the limit of 1 MiB", body.left);
	switch (raw->type) {
	case RECORD_ATTR:
		return take_attr(d, raw);
	case RECORD_FEATURE:
		take_feature(rec, raw);
		return true;
	case RECORD_AUXTRACE:
	case RECORD_COMPRESSED:
	case RECORD_COMPRESSED2:
		return STOP(d, raw->offset, "a record of type %" PRIu32 " cannot lie inside another", raw->type);
	case RECORD_FINISHED_ROUND:
		if (!d->is_one_of_many && !d->round_is_unsure) {
			order_end_round(&d->order, body.pos);
			aux_end_round(&d->aux);
		}
		break;
	case RECORD_AUXTRACE_INFO:
		d->aux.is_timeless |= cursor_u32(&body) == TRACE_HISI_PTT;
		break;
	case RECORD_SIMPLEPERF_EVENT_ID:
		add_ids(&rec->attrs, body);
		break;
	case RECORD_SIMPLEPERF_SPLIT:
		if (d->joined.len + body.left > RECORD_LIMIT)
			return STOP(d, raw->offset, "SPLIT records add up to more than %d MiB", RECORD_LIMIT_MIB);
		buffer_add(&d->joined, body.pos, body.left);
		break;
	default:
		break;
	}
	dispatch_in_order(d, raw);
	if (holds_text(raw))
		unpack_text(rec, raw);
	return raw->type != RECORD_SIMPLEPERF_SPLIT_END || take_joined(d, raw->offset);
}

void dispatcher_finish(struct dispatcher *d)
{
	dispatcher_drain(d);
	if (d->order.late_count)
		diag_warn(d->rec->diag, "%" PRIu64 " records were written later than their round, and are out of order",
			  d->order.late_count);
	order_free(&d->order);
	free(d->joined.data);
}
