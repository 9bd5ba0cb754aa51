#include "perf/stream.h"

#include "codec/zstd.h"
#include "perf/feature.h"
#include "perf/learn.h"
#include "perf/sample.h"
#include "perf/side.h"
#include "perf/tracing.h"

#define RECORD_LIMIT (RECORD_LIMIT_MIB * MIB)
#define LINE_RECORD_LIMIT MIB /* of a record that becomes one line */
#define LOOK_AHEAD_LIMIT (8 * MIB)
/* Compressed records may unpack to this many times their size, after a first allowance. Stack dumps reach 1000. */
#define EXPANSION_LIMIT 4096
#define EXPANSION_ALLOWANCE (64 * MIB)

/* Fills in all but the body, and returns the record's size. */
static inline size_t read_header(const uint8_t *at, bool big, uint64_t offset, struct raw_record *raw)
{
	size_t size = load16(at + 6, big);

	raw->type = load32(at, big);
	raw->misc = load16(at + 4, big);
	raw->time = NO_TIME;
	raw->offset = offset;
	if (UNLIKELY(raw->type >= RECORD_FIRST_SIMPLEPERF && raw->type <= RECORD_LAST_SIMPLEPERF)) {
		size |= (size_t)raw->misc << 16;
		raw->misc = 0;
	}
	return size;
}

static inline void set_body(struct raw_record *raw, const uint8_t *at, size_t size, bool big)
{
	raw->body = (struct cursor){ at + RECORD_HEADER_SIZE, size - RECORD_HEADER_SIZE, big, false };
}

/* How many bytes follow a TRACING_DATA record outside its size. simpleperf once kept them inside. */
static uint32_t tracing_payload_size(const struct raw_record *raw)
{
	struct cursor c = raw->body;

	return raw->type == RECORD_TRACING_DATA && c.left <= 8 ? cursor_u32(&c) : 0;
}

static void emit(void *context, const struct raw_record *raw)
{
	struct recording *rec = context;
	struct record r;
	const char *problem = raw->type == RECORD_SAMPLE ? sample_decode(rec, raw, &r) : side_decode(rec, raw, &r);

	if (UNLIKELY(problem)) {
		side_decode_unknown(raw, &r);
		sink_put(rec->sink, &r);
		diag_damage(rec->diag, raw->offset, "a record of type %" PRIu32 " %s", raw->type, problem);
		return;
	}
	if (raw->type != RECORD_SAMPLE)
		threads_note(&rec->threads, &r);
	sink_put(rec->sink, &r);
}

void stream_init(struct stream *stream, struct recording *rec)
{
	*stream = (struct stream){ .rec = rec,
				   .order = { .release = emit, .context = rec, .diag = rec->diag },
				   .aux.rec = rec };
}

static void drain(struct stream *stream)
{
	order_drain(&stream->order);
	aux_drain(&stream->aux);
}

/* For damage that nothing can be read past: the message comes after all that could be read. */
#define STOP(stream, offset, ...)                                                                                      \
	((stream)->is_one_of_many ? (void)0 : drain(stream), diag_damage((stream)->rec->diag, offset, __VA_ARGS__),    \
	 false)

static inline void emit_in_order(struct stream *stream, struct raw_record *raw)
{
	struct recording *rec = stream->rec;
	uint64_t key = raw->time = raw->type == RECORD_SAMPLE ? sample_time(rec, &raw->body) : side_time(rec, raw);

	/* Before perf 3.3 only samples had a time; the rest then stay behind the sample that they followed. */
	if (UNLIKELY(key == NO_TIME) && raw->type < RECORD_FIRST_USER && rec->attrs.list.count &&
	    !rec->attrs.list.items[0]->trailer_size)
		key = stream->order.last_key;
	if (!key || key == NO_TIME || rec->options->unsorted || raw->body.left > UINT16_MAX)
		emit(rec, raw);
	else
		order_add(&stream->order, raw, key);
}

static const char *add_attr(struct recording *rec, struct cursor c)
{
	uint32_t size = c.left >= 8 ? load32(c.pos + 4, c.big) : 0;
	struct span wire = cursor_bytes(&c, size ? size : FIRST_ATTR_SIZE);

	return wire.len < FIRST_ATTR_SIZE ? "a damaged ATTR record" : attrs_add(&rec->attrs, wire, c);
}

static bool take_attr(struct stream *stream, const struct raw_record *raw)
{
	struct attrs *attrs = &stream->rec->attrs;
	const char *problem;
	struct record r;

	while (stream->attr_records < attrs->list.count && attrs->list.items[stream->attr_records]->announced)
		stream->attr_records++;
	/* The look ahead has usually added it already. */
	if (stream->attr_records == attrs->list.count && (problem = add_attr(stream->rec, raw->body)))
		return STOP(stream, raw->offset, "%s", problem);
	attr_announce(attrs, attrs->list.items[stream->attr_records], &r);
	sink_put(stream->rec->sink, &r);
	return true;
}

static void take_feature(struct recording *rec, const struct raw_record *raw)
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
static void unpack_text(struct recording *rec, const struct raw_record *raw)
{
	struct cursor c = raw->body;
	struct span text = cursor_bytes(&c, cursor_u32(&c));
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

static bool holds_text(const struct raw_record *raw)
{
	return raw->type == RECORD_SIMPLEPERF_KERNEL_SYMBOL || raw->type == RECORD_SIMPLEPERF_TRACING_DATA ||
	       (raw->type == RECORD_TRACING_DATA && raw->body.left > 8);
}

static void add_ids(struct attrs *attrs, struct cursor c)
{
	for (size_t count = cursor_count(&c, cursor_u64(&c), 16); count; count--) {
		uint64_t index = cursor_u64(&c), id = cursor_u64(&c);

		if (index < attrs->list.count)
			attrs_add_id(attrs, attrs->list.items[index], id);
	}
}

static bool take_record(struct stream *stream, struct raw_record *raw);

static bool take_joined(struct stream *stream, uint64_t offset)
{
	struct span bytes = buffer_span(&stream->joined);
	struct raw_record raw;

	stream->joined.len = 0;
	if (bytes.len < RECORD_HEADER_SIZE)
		return STOP(stream, offset, "a SPLIT_END record ends nothing");
	read_header((const uint8_t *)bytes.data, stream->rec->big, offset, &raw);
	set_body(&raw, (const uint8_t *)bytes.data, bytes.len, stream->rec->big);
	if (raw.type == RECORD_SIMPLEPERF_SPLIT || raw.type == RECORD_SIMPLEPERF_SPLIT_END)
		return STOP(stream, offset, "SPLIT records are nested");
	if (!holds_text(&raw))
		return take_record(stream, &raw);
	unpack_text(stream->rec, &raw);
	return true;
}

static void end_round(struct stream *stream)
{
	/* While part of a compressed record is still to come, so is part of the round. */
	if (stream->is_one_of_many || stream->carry.len || (stream->zstd && zstd_is_inside_block(stream->zstd)))
		return;
	order_end_round(&stream->order);
	aux_end_round(&stream->aux);
}

/* Any record that stands by itself, wherever it came from. */
static bool take_record(struct stream *stream, struct raw_record *raw)
{
	struct recording *rec = stream->rec;
	struct cursor body = raw->body;

	if (body.left > LINE_RECORD_LIMIT && !holds_text(raw))
		return STOP(stream, raw->offset, "a record of %zu bytes is past the limit of 1 MiB", body.left);
	switch (raw->type) {
	case RECORD_ATTR:
		return take_attr(stream, raw);
	case RECORD_FEATURE:
		take_feature(rec, raw);
		return true;
	case RECORD_AUXTRACE:
	case RECORD_COMPRESSED:
	case RECORD_COMPRESSED2:
		return STOP(stream, raw->offset, "a record of type %" PRIu32 " cannot lie inside another", raw->type);
	case RECORD_FINISHED_ROUND:
		end_round(stream);
		break;
	case RECORD_AUXTRACE_INFO:
		stream->aux.is_timeless |= cursor_u32(&body) == TRACE_HISI_PTT;
		break;
	case RECORD_SIMPLEPERF_EVENT_ID:
		add_ids(&rec->attrs, body);
		break;
	case RECORD_SIMPLEPERF_SPLIT:
		if (stream->joined.len + body.left > RECORD_LIMIT)
			return STOP(stream, raw->offset, "SPLIT records add up to more than %d MiB", RECORD_LIMIT_MIB);
		buffer_add(&stream->joined, body.pos, body.left);
		break;
	default:
		break;
	}
	emit_in_order(stream, raw);
	if (holds_text(raw))
		unpack_text(rec, raw);
	return raw->type != RECORD_SIMPLEPERF_SPLIT_END || take_joined(stream, raw->offset);
}

static bool is_usable_size(struct stream *stream, const struct raw_record *raw, size_t size)
{
	if (size < RECORD_HEADER_SIZE)
		return STOP(stream, raw->offset,
			    "a record's size is %zu, less than its header; nothing after it can be read", size);
	if (size > RECORD_LIMIT)
		return STOP(stream, raw->offset, "a record of %zu bytes is past the limit of %d MiB", size,
			    RECORD_LIMIT_MIB);
	return true;
}

/* Takes the whole records at the start of `bytes`, and leaves the rest there. */
static bool take_whole_records(struct stream *stream, struct span *bytes, uint64_t offset)
{
	while (bytes->len >= RECORD_HEADER_SIZE) {
		const uint8_t *at = (const uint8_t *)bytes->data;
		struct raw_record raw;
		size_t size = read_header(at, stream->rec->big, offset, &raw);

		if (!is_usable_size(stream, &raw, size))
			return false;
		if (size > bytes->len)
			break;
		set_body(&raw, at, size, stream->rec->big);
		*bytes = span_from(*bytes, size);
		if (!take_record(stream, &raw))
			return false;
	}
	return true;
}

static bool take_unpacked(struct stream *stream, struct span plain, uint64_t offset)
{
	struct buffer *carry = &stream->carry;
	bool continues = carry->len;

	if (continues) {
		buffer_add(carry, plain.data, plain.len);
		plain = buffer_span(carry);
		carry->len = 0;
	}
	if (!take_whole_records(stream, &plain, offset))
		return false;
	if (!continues)
		buffer_add(carry, plain.data, plain.len);
	else if (plain.data != carry->data)
		memmove(carry->data, plain.data, plain.len);
	carry->len = plain.len;
	return true;
}

/* The payloads of all compressed records of a file are one zstd stream. */
static bool take_compressed(struct stream *stream, struct raw_record *raw)
{
	struct cursor c = raw->body;
	struct span plain, packed = cursor_bytes(&c, raw->type == RECORD_COMPRESSED2 ? cursor_u64(&c) : c.left);

	if (c.failed)
		return STOP(stream, raw->offset, "a compressed record is shorter than its data");
	emit(stream->rec, raw);
	if (!stream->zstd)
		stream->zstd = zstd_new();
	stream->packed_bytes += packed.len;
	while (zstd_next(stream->zstd, &packed, &plain)) {
		stream->unpacked_bytes += plain.len;
		if (stream->unpacked_bytes > EXPANSION_ALLOWANCE + EXPANSION_LIMIT * stream->packed_bytes)
			return STOP(stream, raw->offset, "the compressed records expand past the limit of %d times",
				    EXPANSION_LIMIT);
		if (!take_unpacked(stream, plain, raw->offset))
			return false;
	}
	return !zstd_error(stream->zstd) || STOP(stream, raw->offset, "%s", zstd_error(stream->zstd));
}

static bool take_auxtrace(struct stream *stream, const struct raw_record *raw, struct input *in, uint64_t end)
{
	struct recording *rec = stream->rec;
	struct record r;

	if (side_decode(rec, raw, &r) || r.values[AUXTRACE_SIZE].number > end - input_offset(in))
		return STOP(stream, raw->offset, "an AUXTRACE record is damaged, or larger than the data");
	stream->aux.is_timeless |= rec->options->unsorted || stream->is_one_of_many || !rec->attrs.has_times;
	stream->aux.file = in->seekable ? in : NULL;
	return aux_take(&stream->aux, &r, in) ||
	       STOP(stream, raw->offset, "the input ends inside a trace buffer of %" PRIu64 " bytes",
		    r.values[AUXTRACE_SIZE].number);
}

static bool take_tracing_data(struct stream *stream, const struct raw_record *raw, struct input *in)
{
	size_t size = tracing_payload_size(raw);
	struct input block;

	emit(stream->rec, raw);
	if (size > RECORD_LIMIT || !input_need(in, size))
		return STOP(stream, raw->offset, "tracing data of %zu bytes is cut short, or past the limit of %d MiB",
			    size, RECORD_LIMIT_MIB);
	input_from_memory(&block, (struct span){ (const char *)in->pos, size }, input_offset(in), in->diag);
	tracing_read_block(&block, stream->rec->sink);
	input_consume(in, size);
	return true;
}

static bool is_text(const uint8_t *header)
{
	for (size_t i = 0; i < RECORD_HEADER_SIZE; i++)
		if ((header[i] < ' ' && header[i] != '\n') || header[i] > '~')
			return false;
	return true;
}

static bool describes_recording(uint32_t type)
{
	return (type >= RECORD_ATTR && type <= RECORD_BUILD_ID) || type == RECORD_FEATURE;
}

static bool take_next(struct stream *stream, struct input *in, uint64_t end)
{
	uint64_t offset = input_offset(in);
	bool big = stream->rec->big;
	struct raw_record raw;
	size_t size = read_header(in->pos, big, offset, &raw);

	if (UNLIKELY(raw.type != RECORD_SAMPLE) && is_text(in->pos))
		return STOP(stream, offset,
			    "text follows the last record; were perf's messages captured with its data?");
	if (!is_usable_size(stream, &raw, size))
		return false;
	if (UNLIKELY(size > end - offset))
		return STOP(stream, offset, "a record of %zu bytes runs past the end of the data", size);
	if (!input_need(in, size))
		return STOP(stream, offset, "the input is cut short: a record needs %zu bytes, %zu left", size,
			    input_buffered(in));
	set_body(&raw, in->pos, size, big);
	input_consume(in, size);
	if (raw.type == RECORD_SAMPLE) {
		emit_in_order(stream, &raw);
		return true;
	}
	if (raw.type == RECORD_COMPRESSED || raw.type == RECORD_COMPRESSED2)
		return take_compressed(stream, &raw);
	if (raw.type == RECORD_AUXTRACE)
		return take_auxtrace(stream, &raw, in, end);
	return tracing_payload_size(&raw) ? take_tracing_data(stream, &raw, in) : take_record(stream, &raw);
}

static bool take_all(struct stream *stream, struct input *in, uint64_t end)
{
	bool header_only = stream->rec->options->header_only;

	while (input_offset(in) < end && input_need(in, RECORD_HEADER_SIZE)) {
		if (UNLIKELY(header_only) && !describes_recording(load32(in->pos, stream->rec->big)))
			return true;
		if (!take_next(stream, in, end))
			return false;
	}
	if (in->diag->status == STATUS_FAILED)
		return false;
	if (end == UINT64_MAX ? input_buffered(in) : input_offset(in) < end)
		return STOP(stream, input_offset(in), "the input is cut short: it ends before its data does");
	if (stream->carry.len || stream->joined.len || (stream->zstd && zstd_is_inside_block(stream->zstd)))
		return STOP(stream, input_offset(in), "the data ends inside a compressed or split record");
	return true;
}

bool stream_read(struct stream *stream, struct input *in, uint64_t size)
{
	bool whole = take_all(stream, in, size < UINT64_MAX - input_offset(in) ? input_offset(in) + size : UINT64_MAX);

	zstd_free(stream->zstd);
	stream->zstd = NULL;
	stream->carry.len = stream->joined.len = 0;
	return whole;
}

static bool ends_look_ahead(uint32_t type)
{
	return type == RECORD_SAMPLE || type == RECORD_FINISHED_ROUND || type == RECORD_FINISHED_INIT ||
	       type == RECORD_AUXTRACE || type == RECORD_COMPRESSED || type == RECORD_COMPRESSED2;
}

void stream_look_ahead(struct stream *stream, struct input *in, uint64_t size)
{
	struct recording *rec = stream->rec;
	size_t limit = size_min(size, LOOK_AHEAD_LIMIT);

	for (size_t at = 0, len; at < limit && input_need(in, at + RECORD_HEADER_SIZE); at += len) {
		struct raw_record raw;
		struct cursor c;

		len = read_header(in->pos + at, rec->big, 0, &raw);
		if (ends_look_ahead(raw.type) || len < RECORD_HEADER_SIZE || len > limit - at ||
		    !input_need(in, at + len))
			return;
		set_body(&raw, in->pos + at, len, rec->big);
		c = raw.body;
		if (tracing_payload_size(&raw)) {
			size_t payload = tracing_payload_size(&raw);

			if (payload > limit - at - len || !input_need(in, at + len + payload))
				return;
			learn_feature(rec, FEAT_TRACING_DATA, cursor_over(in->pos + at + len, payload, rec->big));
			len += payload;
		} else if (holds_text(&raw) && raw.type != RECORD_SIMPLEPERF_KERNEL_SYMBOL) {
			learn_feature(rec, FEAT_TRACING_DATA, cursor_part(&c, cursor_u32(&c)));
		} else if (raw.type == RECORD_ATTR && add_attr(rec, c)) {
			return;
		} else {
			learn_record(rec, &raw);
		}
	}
}

void stream_finish(struct stream *stream)
{
	drain(stream);
	if (stream->order.late_count)
		diag_warn(stream->rec->diag,
			  "%" PRIu64 " records were written later than their round, and are out of order",
			  stream->order.late_count);
	order_free(&stream->order);
	free(stream->carry.data);
	free(stream->joined.data);
}
