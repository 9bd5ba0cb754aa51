#include "perf/file_header.h"

#include "base/interval_index.h"
#include "perf/feature.h"
#include "perf/prescan.h"

#define OLD_HEADER_SIZE 72 /* without the feature bits */
#define HEADER_SIZE 104
#define SECTION_SIZE 16
#define EVENT_TYPE_SIZE 72

/* The section's bytes, until the next read. The cursor has failed if they are not all there, or are too many. */
static struct cursor fetch(const struct perf_recording *rec, struct input *in, struct section section)
{
	struct cursor missing = { (const uint8_t *)"", 0, rec->big, true };
	uint64_t ahead = section.offset - input_offset(in);

	if (!section.size)
		return cursor_over(NULL, 0, rec->big);
	if (in->seekable && (section.offset > in->size || section.size > in->size - section.offset))
		return missing;
	if (in->seekable && ahead > input_buffered(in)) {
		input_seek(in, section.offset, UINT64_MAX);
		ahead = 0;
	}
	if (ahead > RECORD_LIMIT || section.size > RECORD_LIMIT - ahead ||
	    !input_need(in, (size_t)(ahead + section.size)))
		return missing;
	return cursor_over(in->pos + ahead, (size_t)section.size, rec->big);
}

static struct section take_section(struct cursor *c)
{
	uint64_t offset = cursor_u64(c);

	return (struct section){ offset, cursor_u64(c) };
}

/* The bits are an array of the writer's `long`. Every big-endian writer sets HOSTNAME, which shows its width. */
static void take_feature_bits(struct cursor *c, struct file_header *header)
{
	bool has_halves;

	for (size_t i = 0; i < COUNT_OF(header->feature_bits); i++)
		header->feature_bits[i] = cursor_u64(c);
	has_halves =
		c->big && !header_has_feature(header, FEAT_HOSTNAME) && header_has_feature(header, 32 + FEAT_HOSTNAME);
	for (size_t i = 0; has_halves && i < COUNT_OF(header->feature_bits); i++)
		header->feature_bits[i] = header->feature_bits[i] << 32 | header->feature_bits[i] >> 32;
}

static uint64_t feature_table_size(const struct file_header *header)
{
	uint64_t size = 0;

	for (unsigned number = 0; number < FEAT_COUNT; number++)
		size += header_has_feature(header, number) ? SECTION_SIZE : 0;
	return size;
}

bool header_read(struct perf_recording *rec, struct input *in, struct file_header *header)
{
	struct cursor c = fetch(rec, in, (struct section){ 8, 8 });
	uint64_t size = cursor_u64(&c);

	*header = (struct file_header){ 0 };
	if (size < OLD_HEADER_SIZE || size > ATTR_SIZE_LIMIT) {
		diag_damage(rec->diag, 8, "a perf.data header cannot be %" PRIu64 " bytes long", size);
		return false;
	}
	c = fetch(rec, in, (struct section){ 0, size });
	cursor_skip(&c, 16);
	header->attr_size = cursor_u64(&c);
	header->attrs = take_section(&c);
	header->data = take_section(&c);
	header->event_types = take_section(&c);
	if (size >= HEADER_SIZE)
		take_feature_bits(&c, header);
	if (c.failed || header->data.offset < size || header->data.size >= INT64_MAX ||
	    header->data.offset >= INT64_MAX) {
		diag_damage(rec->diag, 0, "the perf.data header is %s", c.failed ? "cut short" : "damaged");
		return false;
	}
	/* A finished file with no data at all has its feature table there, pointing just past itself. */
	if (!header->data.size) {
		c = fetch(rec, in, (struct section){ header->data.offset, 8 });
		header->is_unfinished = cursor_u64(&c) != header->data.offset + feature_table_size(header);
	}
	return true;
}

static const char *read_attr(struct perf_recording *rec, struct input *in, struct cursor entry)
{
	struct str wire = cursor_bytes(&entry, entry.left - SECTION_SIZE);
	struct cursor ids = fetch(rec, in, take_section(&entry));
	uint32_t stated = load32(wire.data + 4, rec->big);

	wire.len = size_min(stated > FIRST_ATTR_SIZE ? stated : FIRST_ATTR_SIZE, wire.len);
	return ids.failed ? "an event's ids lie outside the input" : attrs_add(&rec->attrs, wire, ids);
}

bool header_read_attrs(struct perf_recording *rec, struct input *in, const struct file_header *header)
{
	struct cursor c = fetch(rec, in, header->attrs);
	const char *problem = c.failed ? "the events' attributes lie outside the input" : NULL;
	struct buffer copy = { 0 };

	if (header->attr_size < FIRST_ATTR_SIZE + SECTION_SIZE || header->attr_size > ATTR_SIZE_LIMIT)
		problem = "the size of an event's attributes is too small, or past the limit of " STRING_OF(
			ATTR_SIZE_LIMIT);
	/* Fetching the ids would take the entries away. */
	buffer_add(&copy, c.pos, c.left);
	for (c = cursor_over(copy.data, copy.len, rec->big); !problem && c.left >= header->attr_size;)
		problem = read_attr(rec, in, cursor_part(&c, header->attr_size));
	free(copy.data);
	if (problem) {
		diag_damage(rec->diag, header->attrs.offset, "%s", problem);
		return false;
	}
	for (c = fetch(rec, in, header->event_types); c.left >= EVENT_TYPE_SIZE;)
		prescan_record(rec, &(struct raw_record){ .body = cursor_part(&c, EVENT_TYPE_SIZE),
							  .type = RECORD_EVENT_TYPE });
	return true;
}

bool header_locate_features(struct perf_recording *rec, struct input *in, struct file_header *header)
{
	struct section table = { header->data.offset + header->data.size, feature_table_size(header) };
	struct cursor c = fetch(rec, in, table);

	for (unsigned number = 0; number < FEAT_COUNT; number++)
		if (header_has_feature(header, number))
			header->features[number] = take_section(&c);
	for (unsigned number = 0; !c.failed && number < FEAT_COUNT; number++)
		if (header_has_feature(header, number) && prescan_needs_feature(number))
			prescan_feature(rec, number, fetch(rec, in, header->features[number]));
	return !c.failed;
}

void header_emit_features(struct perf_recording *rec, struct input *in, const struct file_header *header)
{
	for (unsigned number = 0; number < FEAT_COUNT; number++) {
		struct section section = header->features[number];
		struct cursor body;

		if (!header_has_feature(header, number))
			continue;
		body = fetch(rec, in, section);
		if (body.failed)
			diag_damage(rec->diag, section.offset,
				    "header feature %u lies outside the input, or is past the limit of %d MiB", number,
				    RECORD_LIMIT_MIB);
		else
			feature_emit(rec, number, body, section.offset);
	}
}

static uint64_t end_of_file(const struct file_header *header)
{
	uint64_t end = header->data.offset + header->data.size + feature_table_size(header);

	FOR_EACH (section, header->features, FEAT_COUNT)
		end = u64_max(end, extent_of(section->offset, section->size).end);
	return u64_max(end, extent_of(header->attrs.offset, header->attrs.size).end);
}

/* simpleperf rewrites its features without truncating the file, and other writers leave part of a word. */
static bool is_leftover(struct input *in, const struct file_header *header)
{
	struct str rest = input_peek(in, RECORD_HEADER_SIZE);

	if (!header_has_feature(header, FEAT_SIMPLEPERF_META_INFO))
		return rest.len < RECORD_HEADER_SIZE && !is_text_byte((uint8_t)*rest.data);
	for (; input_need(in, RECORD_HEADER_SIZE); input_consume(in, 1))
		if (is_perf_magic(in->pos))
			return false;
	return true;
}

void header_expect_end(struct input *in, const struct file_header *header)
{
	uint64_t offset;

	if (!input_goes_on(in, end_of_file(header)))
		return;
	offset = input_offset(in);
	if (is_leftover(in, header))
		diag_warn(in->diag,
			  "offset 0x%" PRIx64 ": the recorder left bytes after the end of the file, which are not read",
			  offset);
	else
		diag_damage(in->diag, offset, BYTES_AFTER_END);
}
