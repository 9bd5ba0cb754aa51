#include "perf/file_header.h"

#include "perf/feature.h"
#include "perf/learn.h"

#define OLD_HEADER_SIZE 72 /* without the feature bits */
#define HEADER_SIZE 104
#define SECTION_SIZE 16
#define EVENT_TYPE_SIZE 72
#define SMALLEST_ATTR 64

/* The section's bytes, until the next read. The cursor has failed if they are not all there, or are too many. */
static struct cursor fetch(const struct recording *rec, struct input *in, struct section section)
{
	struct cursor missing = { (const uint8_t *)"", 0, rec->big, true };
	uint64_t ahead = section.offset - input_offset(in), limit = RECORD_LIMIT_MIB * MIB;

	if (!section.size)
		return cursor_over(NULL, 0, rec->big);
	if (in->seekable && (section.offset > in->size || section.size > in->size - section.offset))
		return missing;
	/* Seeking to a little before it keeps neighbours at hand: the ids that precede the attributes, for one. */
	if (in->seekable && ahead > input_buffered(in)) {
		ahead = size_min(section.offset, 32 * KIB);
		input_seek(in, section.offset - ahead, UINT64_MAX);
	}
	if (ahead > limit || section.size > limit - ahead || !input_need(in, (size_t)(ahead + section.size)))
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

bool header_read(struct recording *rec, struct input *in, struct file_header *header)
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

static const char *read_attr(struct recording *rec, struct input *in, struct section entry)
{
	struct cursor c = fetch(rec, in, entry), ids;
	struct span wire = cursor_bytes(&c, entry.size - SECTION_SIZE);
	struct section id_section = take_section(&c);
	char copy[ATTR_SIZE_LIMIT];
	uint32_t stated;

	if (c.failed)
		return "the events' attributes lie outside the input";
	stated = load32(wire.data + 4, rec->big);
	wire.len = size_min(stated > SMALLEST_ATTR ? stated : SMALLEST_ATTR, wire.len);
	wire.data = memcpy(copy, wire.data, wire.len);
	ids = fetch(rec, in, id_section);
	return ids.failed ? "an event's ids lie outside the input" : attrs_add(&rec->attrs, wire, ids);
}

bool header_read_attrs(struct recording *rec, struct input *in, const struct file_header *header)
{
	struct section entry = { header->attrs.offset, header->attr_size };
	const char *problem = NULL;
	struct cursor types;

	if (entry.size < SMALLEST_ATTR + SECTION_SIZE || entry.size > ATTR_SIZE_LIMIT) {
		diag_damage(rec->diag, 16, "an event's attributes cannot be %" PRIu64 " bytes long (the limit is %d)",
			    entry.size, ATTR_SIZE_LIMIT);
		return false;
	}
	for (uint64_t left = header->attrs.size / entry.size; left && !(problem = read_attr(rec, in, entry)); left--)
		entry.offset += entry.size;
	if (problem) {
		diag_damage(rec->diag, entry.offset, "%s", problem);
		return false;
	}
	for (types = fetch(rec, in, header->event_types); types.left >= EVENT_TYPE_SIZE;)
		learn_record(rec,
			     &(struct raw_record){ cursor_part(&types, EVENT_TYPE_SIZE), RECORD_EVENT_TYPE, 0, 0, 0 });
	return true;
}

bool header_locate_features(struct recording *rec, struct input *in, struct file_header *header)
{
	struct section table = { header->data.offset + header->data.size, feature_table_size(header) };
	struct cursor c = fetch(rec, in, table);

	for (unsigned number = 0; number < FEAT_COUNT; number++)
		if (header_has_feature(header, number))
			header->features[number] = take_section(&c);
	return !c.failed;
}

void header_learn_features(struct recording *rec, struct input *in, const struct file_header *header)
{
	for (unsigned number = 0; number < FEAT_COUNT; number++)
		if (header_has_feature(header, number) && feature_teaches(number))
			learn_feature(rec, number, fetch(rec, in, header->features[number]));
}

void header_emit_features(struct recording *rec, struct input *in, const struct file_header *header)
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
