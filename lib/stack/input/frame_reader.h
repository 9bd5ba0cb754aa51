/* FRAME lines back to stacks. */
#ifndef STACK_INPUT_FRAME_READER_H
#define STACK_INPUT_FRAME_READER_H

#include "base/diag.h"
#include "stack/input/seen_samples.h"
#include "stack/stack.h"

struct frame_reader {
	struct diag *diag;
	struct sample_reader *samples;
	struct stack_sink sink;
	bool keeps_lines;

	struct recent_location *recent; /* by address */
	struct seen_samples seen;

	/* The sample whose lines are being gathered. */
	struct sample sample;
	struct buffer values;
	struct held_list lines;
	bool has_weight, is_numbered;
	ARRAY(struct frame) frames;
	ARRAY(uint64_t) positions; /* one for each of the frames */
	struct frame self;	   /* its location is NULL if the first frame is it */
};

/* `keeps_lines` gives each sample the lines that it was read from. */
void frame_reader_init(struct frame_reader *reader, struct sample_reader *samples, struct stack_sink sink,
		       bool keeps_lines, struct diag *diag);
void frame_reader_take(struct frame_reader *reader, const struct record *r);
/* Hands on the last stack, and frees everything. */
void frame_reader_finish(struct frame_reader *reader);

#endif
