#include "perf/stream.h"

#include "codec/zstd.h"
#include "tracefmt/metadata.h"

/* Compressed records may unpack to this many times their size, after a first allowance. */
#define EXPANSION_LIMIT 4096
#define EXPANSION_ALLOWANCE (64 * MIB)

/* Takes the whole records at the start of `bytes`, and leaves the rest there. */
static bool take_whole_records(struct dispatcher *d, struct str *bytes, uint64_t offset)
{
	while (bytes->len >= RECORD_HEADER_SIZE) {
		const uint8_t *at = (const uint8_t *)bytes->data;
		struct raw_record raw;
		size_t size = frame_header(at, d->rec->big, offset, &raw);

		if (!check_size(d, &raw, size))
			return false;
		if (size > bytes->len)
			break;
		frame_body(&raw, at, size, d->rec->big);
		*bytes = str_from(*bytes, size);
		if (!dispatch(d, &raw))
			return false;
	}
	return true;
}

static bool take_unpacked(struct buffer *carry, struct dispatcher *d, struct str plain, uint64_t offset)
{
	bool continues = carry->len;

	if (continues) {
		buffer_add(carry, plain.data, plain.len);
		plain = buffer_str(carry);
		carry->len = 0;
	}
	if (!take_whole_records(d, &plain, offset))
		return false;
	if (!continues)
		buffer_add(carry, plain.data, plain.len);
	else if (plain.data != carry->data)
		memmove(carry->data, plain.data, plain.len);
	carry->len = plain.len;
	return true;
}

/* The payloads of all the compressed records in a file are one zstd stream of records. */
static bool take_compressed(struct record_stream *s, const struct raw_record *raw)
{
	struct dispatcher *d = s->dispatcher;
	struct cursor c = raw->body;
	struct str plain, packed = cursor_bytes(&c, raw->type == RECORD_COMPRESSED2 ? cursor_u64(&c) : c.left);

	if (c.failed)
		return STOP(d, raw->offset, "a compressed record is shorter than its data");
	deliver_record(d->rec, raw);
	if (!s->zstd)
		s->zstd = zstd_new();
	s->packed_bytes += packed.len;
	while (zstd_next(s->zstd, &packed, &plain)) {
		s->unpacked_bytes += plain.len;
		if (s->unpacked_bytes > EXPANSION_ALLOWANCE + EXPANSION_LIMIT * s->packed_bytes)
			return STOP(d, raw->offset, "the compressed records expand past the limit of %d times",
				    EXPANSION_LIMIT);
		if (!take_unpacked(&s->carry, d, plain, raw->offset))
			return false;
	}
	d->round_is_unsure = s->carry.len || zstd_is_inside_block(s->zstd);
	return !zstd_error(s->zstd) || STOP(d, raw->offset, "%s", zstd_error(s->zstd));
}

static bool take_auxtrace(struct dispatcher *d, const struct raw_record *raw, struct input *in, uint64_t end)
{
	struct perf_recording *rec = d->rec;
	struct record r;

	if (sideband_decode(rec, raw, &r) || r.values[AUXTRACE_SIZE].number > end - input_offset(in))
		return STOP(d, raw->offset, "an AUXTRACE record is damaged, or larger than the data");
	d->aux.is_timeless |= rec->options->unsorted || d->is_one_of_many || !rec->attrs.has_times;
	d->aux.file = in->seekable ? in : NULL;
	return aux_take(&d->aux, &r, in) ||
	       STOP(d, raw->offset, "the input ends inside a trace buffer of %" PRIu64 " bytes",
		    r.values[AUXTRACE_SIZE].number);
}

static bool take_tracing_data(struct dispatcher *d, const struct raw_record *raw, struct input *in)
{
	size_t size = tracing_payload_size(raw);
	struct input block;

	deliver_record(d->rec, raw);
	if (size > RECORD_LIMIT || !input_need(in, size))
		return STOP(d, raw->offset, "tracing data of %zu bytes is cut short, or past the limit of %d MiB", size,
			    RECORD_LIMIT_MIB);
	input_from_memory(&block, (struct str){ (const char *)in->pos, size }, input_offset(in), in->diag);
	tracing_read_block(&block, d->rec->sink);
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

/* Hardware trace is read in pieces, so a file is mapped only once it turns out to hold samples. */
static void take_more_samples(struct record_stream *s)
{
	const struct perf_recording *rec = s->dispatcher->rec;
	struct input *in = s->in;
	struct str buffered = { (const char *)in->pos, size_min(s->end - input_offset(in), input_buffered(in)) };

	if (rec->big == HOST_IS_BIG && !rec->options->unsorted && !rec->options->skips_samples)
		input_consume(in, dispatch_samples(s->dispatcher, buffered, input_offset(in), s->file));
	if (!s->dispatcher->is_one_of_many)
		input_map(in);
}

static bool take_next(struct record_stream *s)
{
	struct dispatcher *d = s->dispatcher;
	struct input *in = s->in;
	uint64_t end = s->end;
	uint64_t offset = input_offset(in);
	bool big = d->rec->big;
	struct raw_record raw;
	size_t size = frame_header(in->pos, big, offset, &raw);

	if (UNLIKELY(raw.type != RECORD_SAMPLE) && is_text(in->pos))
		return is_perf_magic(in->pos)
			       ? STOP(d, offset, "another recording begins here, and is not read; " JOINED_ADVICE)
			       : STOP(d, offset,
				      "text follows the last record; were perf's messages captured with its data?");
	if ((UNLIKELY(!size) && input_has_lost_pages(in)) || !check_size(d, &raw, size))
		return false;
	if (UNLIKELY(size > end - offset))
		return STOP(d, offset, "a record of %zu bytes runs past the end of the data", size);
	if (!input_need(in, size))
		return STOP(d, offset, "the input is cut short: a record needs %zu bytes, %zu left", size,
			    input_buffered(in));
	frame_body(&raw, in->pos, size, big);
	raw.file = s->file;
	input_consume(in, size);
	if (raw.type == RECORD_SAMPLE) {
		dispatch_in_order(d, &raw);
		take_more_samples(s);
		return true;
	}
	if (raw.type == RECORD_COMPRESSED || raw.type == RECORD_COMPRESSED2)
		return take_compressed(s, &raw);
	if (raw.type == RECORD_AUXTRACE)
		return take_auxtrace(d, &raw, in, end);
	return tracing_payload_size(&raw) ? take_tracing_data(d, &raw, in) : dispatch(d, &raw);
}

void stream_open(struct record_stream *s, struct dispatcher *d, struct input *in, uint64_t size)
{
	*s = (struct record_stream){ .dispatcher = d,
				     .in = in,
				     .file = in->seekable ? in : NULL,
				     .end = size < UINT64_MAX - input_offset(in) ? input_offset(in) + size
										 : UINT64_MAX };
}

bool stream_step(struct record_stream *s)
{
	const struct perf_recording *rec = s->dispatcher->rec;
	struct input *in = s->in;

	in->needed_from = order_first_offset(&s->dispatcher->order);
	if (input_offset(in) >= s->end || !input_need(in, RECORD_HEADER_SIZE))
		return false;
	s->is_done = rec->options->header_only && !describes_recording(load32(in->pos, rec->big));
	s->has_stopped = !s->is_done && !(take_next(s) && input_is_intact(in));
	return !s->is_done && !s->has_stopped;
}

static bool check_end(const struct record_stream *s)
{
	struct dispatcher *d = s->dispatcher;
	struct input *in = s->in;

	if (in->diag->status == STATUS_FAILED)
		return false;
	if (s->end == UINT64_MAX ? input_buffered(in) : input_offset(in) < s->end)
		return STOP(d, input_offset(in), "the input is cut short: it ends before its data does");
	if (d->round_is_unsure || d->joined.len)
		return STOP(d, input_offset(in), "the data ends inside a compressed or split record");
	return true;
}

bool stream_close(struct record_stream *s)
{
	bool is_whole = s->is_done || (!s->has_stopped && check_end(s));

	zstd_free(s->zstd);
	free(s->carry.data);
	s->dispatcher->round_is_unsure = false;
	s->dispatcher->joined.len = 0;
	return is_whole;
}
