#include "stack/transform/shape.h"

/* The number of frames up to the outermost that passes; 0 if none does. */
static size_t reach_of(struct frame_test *test, const struct stack *stack)
{
	size_t count = stack->count;

	while (count && !frame_passes(test, stack, &stack->frames[count - 1]))
		count--;
	return count;
}

static bool repeats_caller(const struct stack_shape *shape, const struct frame *frame)
{
	const struct location *own = frame->location, *caller = frame[1].location;

	if (own->sym || caller->sym)
		return own->sym == caller->sym;
	return own->dso == caller->dso && (!shape->names_by_address || frame->ip == frame[1].ip);
}

/* The frames may lie in the shape's own array already. */
static void drop_frames(struct stack_shape *shape, struct shape_step *step, struct stack *stack)
{
	bool is_self_apart = stack->self != stack->frames;
	struct frame *kept = ARRAY_RESERVE(&shape->frames, stack->count + 1);
	size_t count = 0;

	for (size_t i = 0; i < stack->count; i++)
		if (step->action == SHAPE_HIDE ? !frame_passes(&step->test, stack, &stack->frames[i])
					       : i + 1 == stack->count || !repeats_caller(shape, &stack->frames[i]))
			kept[count++] = stack->frames[i];
	if (!count || !is_self_apart || (step->action == SHAPE_HIDE && frame_passes(&step->test, stack, stack->self)))
		stack->self = count ? kept : NULL;
	stack->frames = kept;
	stack->count = count;
}

static void take_stack(void *context, const struct stack *given)
{
	struct stack_shape *shape = context;
	struct sample sample = *given->sample;
	struct stack stack = *given;
	size_t reach;

	stack.sample = &sample;
	sample.is_shaped = true;
	FOR_EACH (step, shape->steps.items, shape->steps.count) {
		if (step->action != SHAPE_NO_RECURSION && sample.is_cut && !strcmp(step->test.text, CUT_NAME)) {
			/* The mark is no frame, but it is shown as the outermost. */
			step->test.has_matched = true;
			sample.is_cut = step->action != SHAPE_HIDE;
			stack.count = step->action == SHAPE_PRUNE ? 0 : stack.count;
			stack.self = stack.count ? stack.self : NULL;
		} else if (step->action == SHAPE_HIDE || step->action == SHAPE_NO_RECURSION) {
			drop_frames(shape, step, &stack);
		} else if (step->action == SHAPE_FOCUS) {
			if (!(stack.count = reach_of(&step->test, &stack)))
				return;
			sample.is_cut = false;
		} else if ((reach = reach_of(&step->test, &stack))) {
			stack.self = stack.frames += reach - 1;
			stack.count -= reach - 1;
		}
	}
	if (!stack.count && given->count)
		shape->emptied_count += 1 + sample.repeats;
	shape->next.take(shape->next.context, &stack);
}

static void finish(void *context)
{
	struct stack_shape *shape = context;

	FOR_EACH (step, shape->steps.items, shape->steps.count)
		if (step->action != SHAPE_NO_RECURSION)
			frame_test_finish(&step->test, shape->diag);
	if (shape->emptied_count)
		diag_warn(shape->diag, "%" PRIu64 " samples are left without a frame, but still count in the totals",
			  shape->emptied_count);
	stack_sink_finish(&shape->next);
	free(shape->steps.items);
	free(shape->frames.items);
}

struct stack_sink stack_shape_start(struct stack_shape *shape, struct stack_sink next)
{
	shape->next = next;
	return shape->steps.count ? (struct stack_sink){ .take = take_stack, .context = shape, .finish = finish }
				  : next;
}
