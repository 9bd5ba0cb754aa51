/* From records to stacks: samples, and SPE, EVENT, SPAN and FRAME lines. */
#ifndef STACK_BUILDER_H
#define STACK_BUILDER_H

#include "line/filter.h"
#include "records/threads.h"
#include "stack/callchain.h"
#include "stack/frame_record.h"
#include "stack/input/deferred.h"
#include "stack/input/frame_reader.h"
#include "stack/input/off_cpu.h"

/* What the builders of all inputs share. */
struct stack_options {
	struct stack_sink sink; /* for the stacks that pass the filters */
	struct locations locations;
	struct sample_request request;
	struct name_filter event_filter;
	struct naming_options naming;
	bool names_processes;
	bool wants_branches;	/* in place of the samples that have them */
	bool changes_stacks;	/* so a FRAME line that is read back may not stay as it is */
	bool only_adds_up;	/* by thread, event and keys with few values at most */
	bool counts_fractions;	/* all inputs are folded, and their weights are multiplied by FRACTION_SCALE */
	bool needs_only_self;	/* so callers are neither unwound nor named */
	bool keeps_frame_lines; /* that are read back, to write them again */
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
	ARRAY(struct frame) named; /* a stack that comes as names, leaf first */
	struct repeat *repeats;	   /* NULL until they are needed */
	struct buffer values, names, name;
	uint64_t sample_count, branch_count, unmerged_count, empty_count;
	bool meets_no_lines; /* the source may set it */
	bool has_maps, has_spe, has_sums;
	bool where_needs_no_frames;
	bool has_read_frames; /* which were named already */
};

/* It must not move afterwards. */
void stack_builder_init(struct stack_builder *builder, struct stack_options *options, struct filter *filter,
			struct sampled_events *events, const struct symbol_search *search);
/* Takes any record. Returns whether it was one that stacks are made of. */
bool stack_builder_take(struct stack_builder *builder, const struct record *record);
/* Whether a SAMPLE or FRAME line passes the filters, --where aside if it is deferred. */
bool stack_builder_keeps(struct stack_builder *builder, const struct record *record);
/* Hands on what is still held, warns of what was incomplete, and frees all. */
void stack_builder_finish(struct stack_builder *builder);

#endif
