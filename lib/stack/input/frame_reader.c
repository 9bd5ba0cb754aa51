/* Lines of one sample follow each other, though a filter may have taken some out, and sort(1) reordered the rest. */
#include "stack/input/frame_reader.h"

#include "stack/kinds.h"

#define STACK_LIMIT (1024 * KIB) /* lines of one sample; no SAMPLE line can be that long */
#define REORDER_LIMIT 4096	 /* how far a line may come after its place */
#define SAMPLES_REMEMBERED 65536
#define POSITION_BITS 16
#define RECENT_LOCATION_BITS 10
#define RARE_FIELDS (BIT(FRAME_FILE) | BIT(FRAME_BUILD_ID) | BIT(FRAME_DEFINED_AT) | BIT(FRAME_JIT))

struct recent_location {
	const struct location *location;
	const struct interned *sym; /* as the line spelt it */
	uint64_t rare_fields;
};

/*
 * Whether the sample was seen before with another first frame. The order of samples shows nothing, since files are
 * joined and samples wait. A mark is a hash of the sample, and in its low bits one of that frame's position.
 */
static bool had_other_part(struct frame_reader *reader)
{
	const struct sample *sample = &reader->sample;
	uint64_t number = sample->number;
	uint64_t identity =
		hash_u64(hash_u64(sample->time + sample->period) + (number << 24 ^ (uint64_t)sample->tid)) | BIT(63);
	uint64_t *mark =
		&reader->seen[number < SAMPLES_REMEMBERED ? number : SAMPLES_REMEMBERED + number % SAMPLES_REMEMBERED];
	uint64_t before = *mark;

	*mark = (identity & -BIT(POSITION_BITS)) | reader->positions.items[0] * GOLDEN_RATIO >> (64 - POSITION_BITS);
	return before != *mark && before >> POSITION_BITS == *mark >> POSITION_BITS;
}

static void end_stack(struct frame_reader *reader)
{
	struct stack stack = { &reader->sample, reader->frames.items, reader->frames.count,
			       reader->self.location ? &reader->self : reader->frames.items };

	if (!stack.count)
		return;
	reader->sample.lines = reader->keeps_lines ? &reader->lines : NULL;
	reader->sample.mode = stack.self->location->mode;
	if (reader->is_numbered && had_other_part(reader))
		diag_damage(reader->diag, NO_OFFSET,
			    "the FRAME lines of sample %" PRIu64
			    " are not together, so it counts as several: they were sorted or "
			    "shuffled; sort them by the key sample",
			    reader->sample.number);
	if (reader->has_weight)
		reader->sink.take(reader->sink.context, &stack);
	reader->frames.count = reader->lines.count = 0;
}

/* The order of a sample's lines: by depth, and then from the innermost inlined function. */
static uint64_t position_of(const struct record *r)
{
	return record_number(r, FRAME_DEPTH, 0) << 16 | (uint16_t)~record_number(r, FRAME_INLINE, 0);
}

static inline bool is_of_sample(const struct frame_reader *reader, const struct record *r)
{
	return record_number(r, FRAME_SAMPLE, 0) == reader->sample.number && r->time == reader->sample.time &&
	       r->tid == reader->sample.tid;
}

/* Where the line's frame goes among those gathered; SIZE_MAX if it cannot be of the same sample. */
static size_t index_for(const struct frame_reader *reader, const struct record *r)
{
	uint64_t position = position_of(r);
	size_t count = reader->frames.count, at = count;

	if (!is_of_sample(reader, r))
		return SIZE_MAX;
	if (!record_has(r, FRAME_DEPTH))
		return record_has(r, FRAME_SAMPLE) ? at : SIZE_MAX;
	while (at && count - at < REORDER_LIMIT && reader->positions.items[at - 1] > position)
		at--;
	if ((at && reader->positions.items[at - 1] >= position) || (at < count && !record_has(r, FRAME_SAMPLE)))
		return SIZE_MAX;
	return at;
}

static const struct location *read_location(struct locations *locations, const struct record *r,
					    const struct frame_fields *fields)
{
	uint64_t mode = record_number(r, fields->mode, record_number(r, FRAME_LEVEL, MODE_UNKNOWN));
	struct location location = { .dso = locations_name(locations, record_str(r, fields->dso)),
				     .sym = locations_symbol(locations, record_str(r, fields->sym)),
				     .file = locations_name(locations, record_str(r, fields->file)),
				     .line = (uint32_t)record_number(r, fields->line, 0),
				     .mode = mode < MODE_COUNT ? (enum mode)mode : MODE_UNKNOWN,
				     .defined_at = locations_name(locations, record_str(r, fields->defined_at)),
				     .is_jit = is_jit_object_name(record_str(r, fields->dso)) };

	if (fields == &own_fields) {
		location.is_jit |= record_number(r, FRAME_JIT, 0) != 0;
		location.inline_depth = (uint32_t)record_number(r, FRAME_INLINE, 0);
		location.build_id = locations_name(locations, record_str(r, FRAME_BUILD_ID));
	}
	return locations_intern(locations, &location);
}

static inline struct frame frame_of(const struct record *r, const struct frame_fields *fields, size_t line,
				    const struct location *location)
{
	return (struct frame){
		.ip = record_number(r, fields->ip, 0),
		.context = (int32_t)record_number(r, FRAME_CONTEXT, 0),
		.line = (uint32_t)line,
		.off = record_number(r, fields->off, 0),
		.file_off = record_number(r, fields->file_off, NO_FILE_OFFSET),
		.vaddr = record_number(r, FRAME_VADDR, NO_FILE_OFFSET),
		.location = location,
	};
}

static inline bool is_named(const struct interned *name, struct str text)
{
	return name ? str_equal_short(name->text, text) : !text.len;
}

static bool has_rare_fields_of(const struct record *r, const struct location *location)
{
	return is_named(location->file, record_str(r, FRAME_FILE)) &&
	       is_named(location->build_id, record_str(r, FRAME_BUILD_ID)) &&
	       is_named(location->defined_at, record_str(r, FRAME_DEFINED_AT)) &&
	       (!record_has(r, FRAME_JIT) || location->is_jit == (r->values[FRAME_JIT].number != 0));
}

/* An address nearly always has the location that it had before, and checking that is cheaper than finding it. */
ALWAYS_INLINE const struct location *own_location(struct frame_reader *reader, const struct record *r)
{
	uint64_t key = record_number(r, FRAME_IP, 0) + record_number(r, FRAME_INLINE, 0);
	struct recent_location *recent = &reader->recent[key * GOLDEN_RATIO >> (64 - RECENT_LOCATION_BITS)];
	const struct location *last = recent->location;

	if (last && is_named(recent->sym, record_str(r, FRAME_SYM)) && is_named(last->dso, record_str(r, FRAME_DSO)) &&
	    last->mode == record_number(r, FRAME_MODE, MODE_COUNT) &&
	    last->inline_depth == record_number(r, FRAME_INLINE, 0) && last->line == record_number(r, FRAME_LINE, 0) &&
	    recent->rare_fields == (r->present & RARE_FIELDS) && (!recent->rare_fields || has_rare_fields_of(r, last)))
		return last;
	recent->rare_fields = r->present & RARE_FIELDS;
	recent->sym = locations_name(reader->samples->locations, record_str(r, FRAME_SYM));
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
	*frame = frame_of(r, &own_fields, reader->lines.count, own_location(reader, r));
	*position = position_of(r);
	if (!at && record_has(r, FRAME_SELF_IP))
		reader->self = frame_of(r, &self_fields, 0, read_location(locations, r, &self_fields));
	else if (!at)
		reader->self.location = NULL;
}

/* The same sample can come twice, if a file does. But two functions at one depth are inlined, and must say so. */
NEVER_INLINE void check_repeat(struct frame_reader *reader, const struct record *r)
{
	size_t last = reader->frames.count - 1;

	if (reader->is_numbered && record_has(r, FRAME_DEPTH) && reader->positions.items[last] == position_of(r) &&
	    reader->frames.items[last].location != own_location(reader, r))
		diag_damage(reader->diag, NO_OFFSET,
			    "sample %" PRIu64 " has several frames at depth %" PRIu64
			    ", so it counts as several; keep the key inline",
			    reader->sample.number, r->values[FRAME_DEPTH].number);
}

void frame_reader_take(struct frame_reader *reader, const struct record *r)
{
	size_t at = index_for(reader, r), limit = reader->keeps_lines ? HELD_LINES_MAX : STACK_LIMIT;

	if (at == SIZE_MAX || !reader->frames.count) {
		if (UNLIKELY(is_of_sample(reader, r)) && reader->frames.count)
			check_repeat(reader, r);
		end_stack(reader);
		reader->is_numbered = record_has(r, FRAME_SAMPLE);
		if (!reader->recent) {
			reader->recent = mem_zeroed(BIT(RECENT_LOCATION_BITS), sizeof *reader->recent);
			reader->seen = mem_zeroed(SAMPLES_REMEMBERED, 2 * sizeof *reader->seen);
		}
		reader->sample = sample_read(reader->samples, r);
		reader->sample.number = record_number(r, FRAME_SAMPLE, 0);
		reader->has_weight = sample_weigh(reader->samples, &reader->sample, r, &reader->values);
		at = 0;
	}
	reader->sample.has_chain |=
		record_number(r, FRAME_DEPTH, 0) || (at && !record_has(r, FRAME_DEPTH)) || record_has(r, FRAME_CONTEXT);
	if (UNLIKELY(record_has(r, FRAME_CUT)))
		reader->sample.is_cut |= record_number(r, FRAME_CUT, 0) != 0;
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
	held_free(&reader->lines);
	free(reader->seen);
	free(reader->recent);
	free(reader->values.data);
	free(reader->frames.items);
	free(reader->positions.items);
}
