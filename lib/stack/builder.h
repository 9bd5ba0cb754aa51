/* From records to stacks: samples with their counters, branch stacks and deferred halves, SPE lines, FRAME lines. */
#ifndef STACK_BUILDER_H
#define STACK_BUILDER_H

#include "line/filter.h"
#include "line/name_filter.h"
#include "records/threads.h"
#include "stack/callchain.h"
#include "stack/deferred.h"
#include "stack/frame_reader.h"

/* The fields of SAMPLE that it reads. */
#define STACK_BUILDER_SAMPLE_FIELDS                                                                                    \
	(BIT(SAMPLE_EVENT) | BIT(SAMPLE_COMM) | BIT(SAMPLE_MODE) | BIT(SAMPLE_IP) | BIT(SAMPLE_PERIOD) |               \
	 BIT(SAMPLE_ATTR) | BIT(SAMPLE_READ_ATTRS) | BIT(SAMPLE_READ_GROWTH) | CALLCHAIN_SAMPLE_FIELDS)

struct stack_builder {
	/* The caller's to set. */
	struct stack_sink sink;
	struct filter *filter;
	struct name_filter event_filter, comm_filter;

	struct diag *diag;
	struct locations locations;
	struct sample_reader samples;
	struct threads threads;
	struct callchains callchains;
	struct resolver resolver;
	struct deferred deferred;
	struct frame_reader frame_reader;
	uint64_t sample_count, unmerged_count, empty_count;
};

/* It must not move afterwards. */
void stack_builder_init(struct stack_builder *builder, const struct symbol_search *search);
/* Takes any record. Returns whether it was one that stacks are made of. */
bool stack_builder_take(struct stack_builder *builder, const struct record *record);
/* Whether a SAMPLE, SPE or FRAME line passes the filters. */
bool stack_builder_keeps(struct stack_builder *builder, const struct record *record);
/* Hands on what is still held, and warns of what was incomplete. */
void stack_builder_flush(struct stack_builder *builder);
void stack_builder_free(struct stack_builder *builder);

#endif
