#include "stack/frame_record.h"

#include "line/where/compare.h"

void frame_record_start(struct frame_record *record, const struct sample *sample, const struct sample_keys *keys)
{
	struct record *r = &record->record;

	record_start(r, &stack_kinds[KIND_FRAME]);
	r->time = sample->time;
	r->cpu = sample->cpu;
	r->pid = sample->pid;
	r->tid = sample->tid;
	record_set(r, FRAME_SAMPLE, sample->number);
	record_set(r, FRAME_PERIOD, sample->period);
	record_set_name(r, FRAME_COMM, sample->comm);
	if (sample->event->name.len)
		record_set_str(r, FRAME_EVENT, sample->event->name);
	if (sample->event->attr != NO_ATTR)
		record_set(r, FRAME_ATTR, sample->event->attr);
	sample_keys_attach(keys, sample->values, r, record->extras);
	record_set(r, FRAME_DEPTH, 0);
}

void frame_record_of_sample(struct frame_record *record, const struct stack *stack, const struct sample_keys *keys)
{
	const struct sample *sample = stack->sample;
	struct record *r = &record->record;

	frame_record_start(record, sample, keys);
	if (stack->self) {
		frame_set_own(r, stack, stack->self, true);
		frame_set_fields(r, &self_fields, stack->self);
	}
	if (sample->has_only_names)
		r->present &= ~(BIT(FRAME_SELF_IP) | BIT(FRAME_SELF_OFF));
	if (sample->mode != MODE_UNKNOWN || !stack->self)
		record_set(r, FRAME_MODE, sample->mode);
	if (sample->is_cut)
		record_set(r, FRAME_CUT, 1);
}

void frame_record_of_frame(struct record *r, const struct stack *stack, const struct frame *frame, bool needs_depth)
{
	uint64_t depth = 0;

	record_start(r, &stack_kinds[KIND_FRAME]);
	frame_set_own(r, stack, frame, true);
	for (const struct frame *inner = stack->frames; needs_depth && frame != stack->self && inner < frame; inner++)
		depth += !inner->location->inline_depth;
	record_set(r, FRAME_DEPTH, depth);
}

static bool frame_satisfies(const struct stack *stack, const struct frame *frame, struct where_node *test,
			    struct buffer *scratch)
{
	struct record r;
	struct cell cell;

	frame_record_of_frame(&r, stack, frame, false);
	return key_read(&test->wanted->key, &r, &cell) && any_item_satisfies(test, &cell, scratch);
}

/* Each location is tested once. */
static bool location_satisfies(const struct stack *stack, const struct frame *frame, struct where_node *test,
			       struct buffer *scratch)
{
	char *verdict = verdict_on(&test->verdicts, frame->location);

	if (UNLIKELY(*verdict == VERDICT_NONE))
		*verdict = frame_satisfies(stack, frame, test, scratch) ? VERDICT_PASSES : VERDICT_FAILS;
	return *verdict == VERDICT_PASSES;
}

static bool any_frame_satisfies(const void *context, struct where_node *test, unsigned field, struct buffer *scratch)
{
	const struct stack *stack = context;

	FOR_EACH (frame, stack->frames, stack->count)
		if (FRAME_LOCATION_FIELDS >> field & 1 ? location_satisfies(stack, frame, test, scratch)
						       : frame_satisfies(stack, frame, test, scratch))
			return true;
	return false;
}

struct where_lists frame_lists_of(const struct stack *stack)
{
	return (struct where_lists){ .fields = FRAME_LIST_FIELDS, .satisfy = any_frame_satisfies, .context = stack };
}
