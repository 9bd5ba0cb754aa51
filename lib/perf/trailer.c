/* The sample_id that ends kernel records other than samples. */
#include "perf/decode.h"

#define TRAILER_MAX 48

/*
 * Some kernels state too large a size for three types, and leave junk after the trailer. For those, this gives the
 * size of what precedes the trailer; for the rest, 0.
 */
static size_t known_payload_size(const struct raw_record *raw)
{
	struct cursor c = raw->body;
	size_t old_len;

	if (raw->type == RECORD_KSYMBOL) {
		cursor_skip(&c, 16);
		cursor_string(&c);
	} else if (raw->type == RECORD_BPF_EVENT) {
		cursor_skip(&c, 16);
	} else if (raw->type == RECORD_TEXT_POKE) {
		cursor_skip(&c, 8);
		old_len = cursor_u16(&c);
		cursor_skip(&c, old_len + cursor_u16(&c));
	}
	return c.failed ? 0 : (raw->body.left - c.left + 7) & ~(size_t)7;
}

static struct cursor without_junk(const struct perf_recording *rec, const struct raw_record *raw)
{
	size_t payload = known_payload_size(raw);
	struct cursor c = raw->body;

	for (size_t size = 8; payload && size <= TRAILER_MAX && payload + size <= raw->body.left; size += 8) {
		const struct attr *attr;

		c.left = payload + size;
		attr = attrs_of_trailer(&rec->attrs, &c);
		if (attr && attr->trailer_size == size)
			return c;
	}
	return raw->body;
}

struct trailer trailer_read(const struct perf_recording *rec, const struct raw_record *raw)
{
	struct cursor c = without_junk(rec, raw);
	const struct attr *attr = attrs_of_trailer(&rec->attrs, &c);
	struct trailer empty = { attr, NO_TIME, NO_ID, NO_ID, NO_ID }, trailer = empty;
	uint64_t type;

	/* The first event's layout applies to an unknown one. */
	attr = attr ? attr : rec->attrs.first;
	if (!attr || !attr->trailer_size || !cursor_skip(&c, c.left - attr->trailer_size))
		return empty;
	type = attr->sample_type;
	if (type & HAS_TID) {
		trailer.pid = cursor_id(&c);
		trailer.tid = cursor_id(&c);
	}
	if (type & HAS_TIME)
		trailer.time = cursor_u64(&c);
	cursor_skip(&c, size_of_fields(type, HAS_ID | HAS_STREAM_ID));
	if (type & HAS_CPU)
		trailer.cpu = cursor_id(&c);
	/* The records that perf makes up have zeros here, which mean nothing. */
	if (type & HAS_TIME ? !trailer.time : trailer.tid <= 0 && trailer.cpu <= 0)
		return empty;
	return trailer;
}
