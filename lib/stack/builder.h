/* From records to stacks: samples with their counters, branch stacks and deferred halves, SPE lines, FRAME lines. */
#ifndef STACK_BUILDER_H
#define STACK_BUILDER_H

#include "line/filter.h"
#include "records/threads.h"
#include "stack/deferred.h"
#include "stack/resolver.h"

/* The most FRAME lines that one sample may have. A SAMPLE line cannot be that long. */
#define STACK_LIMIT (1024 * KIB)

/* The fields of SAMPLE that it reads. */
#define STACK_BUILDER_SAMPLE_FIELDS                                                                                    \
	(BIT(SAMPLE_EVENT) | BIT(SAMPLE_COMM) | BIT(SAMPLE_MODE) | BIT(SAMPLE_IP) | BIT(SAMPLE_PERIOD) |               \
	 BIT(SAMPLE_CHAIN) | BIT(SAMPLE_ATTR) | BIT(SAMPLE_READ_ATTRS) | BIT(SAMPLE_READ_GROWTH) |                     \
	 BIT(SAMPLE_BRANCH_FROM) | BIT(SAMPLE_BRANCH_TO) | BIT(SAMPLE_USER_STACK))

struct stack_builder {
	/* The caller's to set. */
	struct stack_sink sink;
	struct filter *filter;
	struct name_filter event_filter, comm_filter;

	struct diag *diag;
	struct sampled_events events;
	struct locations locations;
	struct threads threads;
	struct resolver resolver;
	struct deferred deferred;
	const struct interned *last_comm;
	ARRAY(uint64_t) lbr_chain;
	uint64_t sample_count, unmerged_count, empty_count;
	bool has_warned_of_unwinding;

	/* The sample whose FRAME lines are being gathered. */
	struct sample gathered;
	ARRAY(struct frame) gathered_frames;
	struct frame gathered_self;	 /* its location is NULL if the first frame is it */
	ARRAY(uint64_t) gathered_depths; /* one for each of the frames */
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
