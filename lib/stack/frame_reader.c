/* Lines of one sample follow each other, though a filter may have taken some out, and sort(1) shuffled the rest. */
#include "stack/frame_reader.h"

#include "stack/frame_line.h"

#define STACK_LIMIT (1024 * KIB) /* lines of one sample; no SAMPLE line can be that long */
#define REORDER_LIMIT 4096	 /* how far a line may come after its place */

static void end_stack(struct frame_reader *reader)
{
	struct stack stack = { &reader->sample, reader->frames.items, reader->frames.count,
			       reader->self.location ? &reader->self : reader->frames.items };

	if (stack.count)
		reader->sink->take(reader->sink->context, &stack);
	reader->frames.count = 0;
}

/* Where the line's frame goes among those gathered; SIZE_MAX if it cannot be of the same sample. */
static size_t index_for(const struct frame_reader *reader, const struct record *r)
{
	uint64_t depth = record_number(r, FRAME_DEPTH, 0);
	size_t count = reader->frames.count, at = count;

	if (record_number(r, FRAME_SAMPLE, 0) != reader->sample.number || r->time != reader->sample.time ||
	    r->tid != reader->sample.tid)
		return SIZE_MAX;
	if (!record_has(r, FRAME_DEPTH))
		return record_has(r, FRAME_SAMPLE) ? at : SIZE_MAX;
	while (at && count - at < REORDER_LIMIT && reader->depths.items[at - 1] > depth)
		at--;
	if ((at && reader->depths.items[at - 1] >= depth) || (at < count && !record_has(r, FRAME_SAMPLE)))
		return SIZE_MAX;
	return at;
}

static void insert(struct frame_reader *reader, size_t at, const struct record *r)
{
	struct locations *locations = reader->samples->locations;
	size_t later = reader->frames.count++ - at;
	struct frame *frame = ARRAY_RESERVE(&reader->frames, reader->frames.count) + at;
	uint64_t *depth = ARRAY_RESERVE(&reader->depths, reader->frames.count) + at;

	memmove(frame + 1, frame, later * sizeof *frame);
	memmove(depth + 1, depth, later * sizeof *depth);
	*frame = frame_of_line(locations, r);
	*depth = record_number(r, FRAME_DEPTH, 0);
	if (!at)
		reader->self = record_has(r, FRAME_SELF_IP) ? self_of_line(locations, r) : (struct frame){ 0 };
}

void frame_reader_take(struct frame_reader *reader, const struct record *r)
{
	size_t at = index_for(reader, r);

	if (at == SIZE_MAX || !reader->frames.count) {
		end_stack(reader);
		reader->sample = sample_read(reader->samples, r);
		reader->sample.number = record_number(r, FRAME_SAMPLE, 0);
		at = 0;
	}
	reader->sample.has_chain |=
		record_number(r, FRAME_DEPTH, 0) || reader->frames.count || record_has(r, FRAME_CONTEXT);
	if (reader->frames.count < STACK_LIMIT)
		insert(reader, at, r);
	else
		diag_damage(reader->diag, NO_OFFSET, "sample %" PRIu64 " has more frames than the limit of %zu",
			    reader->sample.number, STACK_LIMIT);
}

void frame_reader_finish(struct frame_reader *reader)
{
	end_stack(reader);
	free(reader->frames.items);
	free(reader->depths.items);
}
