/* FRAME lines back to stacks. */
#ifndef STACK_INPUT_FRAME_READER_H
#define STACK_INPUT_FRAME_READER_H

#include "stack/stack.h"

struct frame_reader {
	/* The caller's to set. */
	struct diag *diag;
	struct sample_reader *samples;
	struct stack_sink sink;
	bool keeps_lines; /* so each sample has the lines that it was read from */

	struct recent_location *recent; /* by address */
	uint64_t *seen;			/* a mark for each of the first samples and the latest */

	/* The sample whose lines are being gathered. */
	struct sample sample;
	struct buffer values;
	struct held_list lines;
	bool has_weight, is_numbered;
	ARRAY(struct frame) frames;
	ARRAY(uint64_t) positions; /* one for each of the frames */
	struct frame self;	   /* its location is NULL if the first frame is it */
};

void frame_reader_take(struct frame_reader *reader, const struct record *r);
/* Hands on the last stack, and frees everything. */
void frame_reader_finish(struct frame_reader *reader);

#endif
