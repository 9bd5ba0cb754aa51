#include "stack/transform/where.h"

#include "stack/frame_record.h"

bool stack_where_keeps(struct stack_where *where, const struct stack *stack)
{
	struct where_lists frames = frame_lists_of(stack);
	struct frame_record sample;

	frame_record_of_sample(&sample, stack, where->keys);
	return filter_expression_holds(where->filter, &sample.record, &frames);
}

static void take_stack(void *context, const struct stack *stack)
{
	struct stack_where *where = context;

	if (stack_where_keeps(where, stack))
		where->next.take(where->next.context, stack);
}

static void finish(void *context)
{
	stack_sink_finish(&((struct stack_where *)context)->next);
}

struct stack_sink stack_where_start(struct stack_where *where, struct filter *filter, const struct sample_keys *keys,
				    struct stack_sink next)
{
	uint64_t fields = key_set_fields(filter->keys, &stack_kinds[KIND_FRAME], KEY_TESTED);

	*where =
		(struct stack_where){ .filter = filter,
				      .keys = keys,
				      .next = next,
				      .needs_no_frames = filter->expression.given && !(fields & ~FRAME_SAMPLE_FIELDS) };
	filter->defers_expression = true;
	return filter->expression.given ? (struct stack_sink){ .take = take_stack, .context = where, .finish = finish }
					: next;
}
