/* From records to stacks: samples with their counters and deferred halves, SPE, EVENT and FRAME lines, folded stacks.
 */
#ifndef STACK_BUILDER_H
#define STACK_BUILDER_H

#include "line/filter.h"
#include "records/threads.h"
#include "stack/callchain.h"
#include "stack/deferred.h"
#include "stack/input/frame_reader.h"
#include "stack/input/named_stack.h"
#include "stack/off_cpu.h"

/* The fields of SAMPLE that it reads, unless keys are asked for. */
#define STACK_BUILDER_SAMPLE_FIELDS                                                                                    \
	(BIT(SAMPLE_EVENT) | BIT(SAMPLE_COMM) | BIT(SAMPLE_MODE) | BIT(SAMPLE_IP) | BIT(SAMPLE_PERIOD) |               \
	 BIT(SAMPLE_ATTR) | BIT(SAMPLE_READ_ATTRS) | BIT(SAMPLE_READ_GROWTH) | CALLCHAIN_SAMPLE_FIELDS)

/* What the builders of all inputs share. */
struct stack_options {
	struct stack_sink sink;
	struct locations locations;
	struct sample_request request;
	struct name_filter event_filter, comm_filter;
	struct naming_options naming;
};

struct stack_builder {
	struct stack_options *options;
	struct filter *filter;
	struct diag *diag;
	struct sample_reader samples;
	struct threads threads; /* for SPE records that lack their process */
	struct callchains callchains;
	struct resolver resolver;
	struct deferred deferred;
	struct off_cpu off_cpu;
	struct frame_reader frame_reader;
	struct named_stack named;
	struct sample_key stack_key;
	struct buffer values, names;
	uint64_t sample_count, unmerged_count, empty_count;
	bool where_needs_no_frames;
	bool meets_no_spe;    /* the source may set it, as only lines have those */
	bool has_read_frames; /* which were named already */
};

/* It must not move afterwards. */
void stack_builder_init(struct stack_builder *builder, struct stack_options *options, struct filter *filter,
			const struct symbol_search *search);
/* Takes any record. Returns whether it was one that stacks are made of. */
bool stack_builder_take(struct stack_builder *builder, const struct record *record);
/* Reads folded stacks to the end of the input. */
void stack_builder_read_folded(struct stack_builder *builder, struct input *in);
/* Whether a SAMPLE or FRAME line passes the filters, --where aside if it is deferred. */
bool stack_builder_keeps(struct stack_builder *builder, const struct record *record);
/* Hands on what is still held, and warns of what was incomplete. */
void stack_builder_flush(struct stack_builder *builder);
void stack_builder_free(struct stack_builder *builder);

#endif
