/* Lines of one sample follow each other, though a filter may have taken some out, and sort(1) shuffled the rest. */
#include "stack/input/frame_reader.h"

#include "stack/kinds.h"
#include "symbol/jitdump.h"
#include "symbol/mapped_file.h"

#define STACK_LIMIT (1024 * KIB) /* lines of one sample; no SAMPLE line can be that long */
#define REORDER_LIMIT 4096	 /* how far a line may come after its place */
#define RECENT_LOCATION_BITS 10

struct recent_location {
	const struct location *location;
	const struct interned *sym; /* as the line spelt it */
};

static void end_stack(struct frame_reader *reader)
{
	struct stack stack = { &reader->sample, reader->frames.items, reader->frames.count,
			       reader->self.location ? &reader->self : reader->frames.items };

	reader->sample.lines = reader->lines.first;
	if (stack.count && reader->has_weight)
		reader->sink.take(reader->sink.context, &stack);
	held_clear(&reader->lines);
	reader->frames.count = 0;
}

/* The order of a sample's lines: by depth, and then from the innermost inlined function. */
static uint64_t position_of(const struct record *r)
{
	return record_number(r, FRAME_DEPTH, 0) << 16 | (uint16_t)~record_number(r, FRAME_INLINE, 0);
}

/* Where the line's frame goes among those gathered; SIZE_MAX if it cannot be of the same sample. */
static size_t index_for(const struct frame_reader *reader, const struct record *r)
{
	uint64_t position = position_of(r);
	size_t count = reader->frames.count, at = count;

	if (record_number(r, FRAME_SAMPLE, 0) != reader->sample.number || r->time != reader->sample.time ||
	    r->tid != reader->sample.tid)
		return SIZE_MAX;
	if (!record_has(r, FRAME_DEPTH))
		return record_has(r, FRAME_SAMPLE) ? at : SIZE_MAX;
	while (at && count - at < REORDER_LIMIT && reader->positions.items[at - 1] > position)
		at--;
	if ((at && reader->positions.items[at - 1] >= position) || (at < count && !record_has(r, FRAME_SAMPLE)))
		return SIZE_MAX;
	return at;
}

static bool is_jit_name(struct span dso)
{
	return span_starts(dso, "/tmp/perf-") || is_jitdump_path(dso) || is_injected_jit_file(dso);
}

static const struct location *read_location(struct locations *locations, const struct record *r,
					    const struct frame_fields *fields)
{
	uint64_t mode = record_number(r, fields->mode, record_number(r, FRAME_LEVEL, MODE_UNKNOWN));
	struct location location = { .dso = locations_name(locations, record_span(r, fields->dso)),
				     .sym = locations_symbol(locations, record_span(r, fields->sym)),
				     .file = locations_name(locations, record_span(r, fields->file)),
				     .line = (uint32_t)record_number(r, fields->line, 0),
				     .mode = mode < MODE_COUNT ? (enum mode)mode : MODE_UNKNOWN,
				     .is_jit = is_jit_name(record_span(r, fields->dso)) };

	if (fields == &own_fields) {
		location.inline_depth = (uint32_t)record_number(r, FRAME_INLINE, 0);
		location.build_id = locations_name(locations, record_span(r, FRAME_BUILD_ID));
	}
	return locations_intern(locations, location);
}

static inline struct frame frame_of(const struct record *r, const struct frame_fields *fields,
				    const struct location *location)
{
	return (struct frame){
		.ip = record_number(r, fields->ip, 0),
		.context = record_number(r, FRAME_CONTEXT, 0),
		.off = record_number(r, fields->off, 0),
		.file_off = record_number(r, fields->file_off, NO_FILE_OFFSET),
		.vaddr = record_number(r, FRAME_VADDR, NO_FILE_OFFSET),
		.location = location,
	};
}

static inline bool is_named(const struct interned *name, struct span text)
{
	return name ? span_equal_short(name->text, text) : !text.len;
}

/* An address nearly always has the location that it had before, and checking that is cheaper than finding it. */
static const struct location *own_location(struct frame_reader *reader, const struct record *r)
{
	uint64_t key = record_number(r, FRAME_IP, 0) + record_number(r, FRAME_INLINE, 0);
	struct recent_location *recent = &reader->recent[key * GOLDEN_RATIO >> (64 - RECENT_LOCATION_BITS)];
	const struct location *last = recent->location;

	if (last && is_named(recent->sym, record_span(r, FRAME_SYM)) &&
	    is_named(last->dso, record_span(r, FRAME_DSO)) && last->mode == record_number(r, FRAME_MODE, MODE_COUNT) &&
	    last->inline_depth == record_number(r, FRAME_INLINE, 0) && last->line == record_number(r, FRAME_LINE, 0) &&
	    is_named(last->file, record_span(r, FRAME_FILE)) &&
	    is_named(last->build_id, record_span(r, FRAME_BUILD_ID)))
		return last;
	recent->sym = locations_name(reader->samples->locations, record_span(r, FRAME_SYM));
	return recent->location = read_location(reader->samples->locations, r, &own_fields);
}

static void insert(struct frame_reader *reader, size_t at, const struct record *r)
{
	struct locations *locations = reader->samples->locations;
	size_t later = reader->frames.count++ - at;
	struct frame *frame = ARRAY_RESERVE(&reader->frames, reader->frames.count) + at;
	uint64_t *position = ARRAY_RESERVE(&reader->positions, reader->frames.count) + at;

	if (UNLIKELY(later)) {
		memmove(frame + 1, frame, later * sizeof *frame);
		memmove(position + 1, position, later * sizeof *position);
	}
	*frame = frame_of(r, &own_fields, own_location(reader, r));
	*position = position_of(r);
	if (!at && record_has(r, FRAME_SELF_IP))
		reader->self = frame_of(r, &self_fields, read_location(locations, r, &self_fields));
	else if (!at)
		reader->self.location = NULL;
}

void frame_reader_take(struct frame_reader *reader, const struct record *r)
{
	size_t at = index_for(reader, r), limit = reader->keeps_lines ? HELD_LINES_MAX : STACK_LIMIT;

	if (at == SIZE_MAX || !reader->frames.count) {
		end_stack(reader);
		if (!reader->recent)
			reader->recent = mem_zeroed(BIT(RECENT_LOCATION_BITS), sizeof *reader->recent);
		reader->sample = sample_read(reader->samples, r);
		reader->sample.number = record_number(r, FRAME_SAMPLE, 0);
		reader->has_weight = sample_weigh(reader->samples, &reader->sample, r, &reader->values);
		at = 0;
	}
	reader->sample.has_chain |=
		record_number(r, FRAME_DEPTH, 0) || (at && !record_has(r, FRAME_DEPTH)) || record_has(r, FRAME_CONTEXT);
	if (reader->frames.count == limit) {
		diag_damage(reader->diag, NO_OFFSET, "sample %" PRIu64 " has more frames than the limit of %zu",
			    reader->sample.number, limit);
		return;
	}
	insert(reader, at, r);
	if (reader->keeps_lines)
		held_add(&reader->lines, r);
}

void frame_reader_finish(struct frame_reader *reader)
{
	end_stack(reader);
	free(reader->recent);
	free(reader->values.data);
	free(reader->frames.items);
	free(reader->positions.items);
}
