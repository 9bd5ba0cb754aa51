/* Stacks as FRAME records: for their lines, and for whatever reads a key of a stack. */
#ifndef STACK_FRAME_RECORD_H
#define STACK_FRAME_RECORD_H

#include "line/where.h"
#include "stack/kinds.h"
#include "stack/stack.h"

/* The fields that a frame's location decides. */
#define FRAME_LOCATION_FIELDS                                                                                          \
	(BIT(FRAME_LEVEL) | BIT(FRAME_SYM) | BIT(FRAME_DSO) | BIT(FRAME_INLINE) | BIT(FRAME_FILE) | BIT(FRAME_LINE) |  \
	 BIT(FRAME_BUILD_ID) | BIT(FRAME_JIT) | BIT(FRAME_DEFINED_AT) | BIT(FRAME_SRCLINE))
/* The fields that only frames have, so that a stack has a list of each. */
#define FRAME_LIST_FIELDS                                                                                              \
	(FRAME_LOCATION_FIELDS | BIT(FRAME_DEPTH) | BIT(FRAME_CONTEXT) | BIT(FRAME_OFF) | BIT(FRAME_FILE_OFF) |        \
	 BIT(FRAME_VADDR))
/* The fields that are known before a sample has any frame. */
#define FRAME_SAMPLE_FIELDS                                                                                            \
	(BIT(FRAME_SAMPLE) | BIT(FRAME_COMM) | BIT(FRAME_EVENT) | BIT(FRAME_PERIOD) | BIT(FRAME_ATTR))

struct frame_record {
	struct record record;
	struct extra extras[SAMPLE_KEYS_MAX];
};

/* Begins with what all the lines of a sample share. */
void frame_record_start(struct frame_record *record, const struct sample *sample, const struct sample_keys *keys);
/* One record for a whole sample: its own keys, and those of the frame that was sampled, with and without self_. */
void frame_record_of_sample(struct frame_record *record, const struct stack *stack, const struct sample_keys *keys);
/* A record of only the frame's own keys. It may be the stack's `self`. */
void frame_record_of_frame(struct record *r, const struct stack *stack, const struct frame *frame, bool needs_depth);
/* For an expression over the record of the stack's sample. */
struct where_lists frame_lists_of(const struct stack *stack);

ALWAYS_INLINE void frame_set_fields(struct record *r, const struct frame_fields *fields, const struct frame *frame)
{
	const struct location *location = frame->location;

	record_set(r, fields->ip, frame->ip);
	record_set(r, fields->mode, location->mode);
	record_set_name(r, fields->sym, location->sym);
	record_set_name(r, fields->dso, location->dso);
	record_set_name(r, fields->file, location->file);
	record_set_name(r, fields->defined_at, location->defined_at);
	if (location->sym)
		record_set(r, fields->off, frame->off);
	if (frame->file_off != NO_FILE_OFFSET)
		record_set(r, fields->file_off, frame->file_off);
	if (location->line)
		record_set(r, fields->line, location->line);
}

/* The fields of a line's own frame, which is one of the stack's. */
ALWAYS_INLINE void frame_set_own(struct record *r, const struct stack *stack, const struct frame *frame,
				 bool shows_vaddr)
{
	const struct location *location = frame->location;

	frame_set_fields(r, &own_fields, frame);
	if (frame->context)
		record_set(r, FRAME_CONTEXT, (uint64_t)frame->context);
	if (shows_vaddr && frame->vaddr != NO_FILE_OFFSET)
		record_set(r, FRAME_VADDR, frame->vaddr);
	if (stack->sample->has_only_names)
		r->present &= ~(BIT(FRAME_IP) | BIT(FRAME_OFF));
	if (location->mode != MODE_UNKNOWN)
		record_set(r, FRAME_LEVEL, location->mode);
	if (location->inline_depth)
		record_set(r, FRAME_INLINE, location->inline_depth);
	if (UNLIKELY(location->is_jit) && !(location->dso && is_jit_object_name(location->dso->text)))
		record_set(r, FRAME_JIT, 1);
	record_set_name(r, FRAME_SRCLINE, location->srcline);
	record_set_name(r, FRAME_BUILD_ID, location->build_id);
}

/* What a test gave for each location, as a byte at its number. */
enum verdict { VERDICT_NONE, VERDICT_FAILS, VERDICT_PASSES };

static inline char *verdict_on(struct buffer *verdicts, const struct location *location)
{
	while (UNLIKELY(verdicts->len <= location->number))
		buffer_add(verdicts, &(char){ VERDICT_NONE }, 1);
	return &verdicts->data[location->number];
}

#endif
