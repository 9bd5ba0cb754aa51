/* A sample with its frames named: what every layout is made from, whether the input held chains or FRAME lines. */
#ifndef STACK_STACK_H
#define STACK_STACK_H

#include "stack/sample.h"

#define NO_FILE_OFFSET UINT64_MAX
#define FRACTION_DIGITS 6 /* weights with fractions are counted in millionths */
#define FRACTION_SCALE 1000000
#define CUT_NAME "[cut]" /* stands for the missing callers of a stack that is cut short */

struct frame {
	uint64_t ip;
	int32_t context;	  /* an enum context, or the value of a marker that has no name */
	uint32_t line;		  /* its index among the sample's `lines`, if that has any */
	uint64_t off;		  /* from the start of the symbol */
	uint64_t file_off, vaddr; /* in a file, and as its ELF tables count; NO_FILE_OFFSET if unknown */
	const struct location *location;
};

struct stack {
	const struct sample *sample;
	const struct frame *frames; /* leaf first */
	size_t count;
	const struct frame *self; /* the sample's own address, nearly always `frames`; NULL only if count is 0 */
};

struct stack_sink {
	void (*take)(void *context, const struct stack *stack);
	void *context;
	void (*finish)(void *context); /* writes what the sink still holds, and frees it; may be NULL */
};

static inline void stack_sink_finish(const struct stack_sink *sink)
{
	if (sink->finish)
		sink->finish(sink->context);
}

/* As perf shows an address: by its offset in the file if it has one, which is the same in every process. */
static inline uint64_t frame_address(const struct frame *frame)
{
	return frame->file_off == NO_FILE_OFFSET ? frame->ip : frame->file_off;
}

#endif
