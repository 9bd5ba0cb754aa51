/* The FRAMES of an option: a function's name, a shell pattern, or an expression that one frame must satisfy. */
#ifndef STACK_TRANSFORM_FRAME_TEST_H
#define STACK_TRANSFORM_FRAME_TEST_H

#include "stack/frame_record.h"

struct frame_test {
	const char *option, *text;
	struct locations *locations;
	const struct sample_keys *keys;
	struct where expression; /* its text is NULL for a name */
	bool needs_only_location, is_pattern, has_matched;
	struct buffer verdicts;
	struct locations plain; /* which demangles, whatever the options say */
};

/* An expression's keys join the set. A mistake is a usage error. The texts must last. */
void frame_test_init(struct frame_test *test, const char *option, const char *text, struct locations *locations,
		     const struct sample_keys *sample_keys, struct key_set *keys);
bool frame_test_anew(struct frame_test *test, const struct stack *stack, const struct frame *frame);
/* Warns if no frame has passed, and frees. */
void frame_test_finish(struct frame_test *test, struct diag *diag);

static inline bool frame_passes(struct frame_test *test, const struct stack *stack, const struct frame *frame)
{
	size_t number = frame->location->number;

	if (UNLIKELY(number >= test->verdicts.len || test->verdicts.data[number] == VERDICT_NONE))
		return frame_test_anew(test, stack, frame);
	return test->verdicts.data[number] == VERDICT_PASSES;
}

#endif
