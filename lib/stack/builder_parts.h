/* What the parts of the stack builder share. */
#ifndef STACK_BUILDER_PARTS_H
#define STACK_BUILDER_PARTS_H

#include "stack/builder.h"

static inline bool keeps_event(struct stack_builder *builder, const struct sampled_event *event)
{
	return name_filter_keeps(&builder->options->event_filter, event->name);
}

void name_process(struct stack_builder *builder, struct sample *sample);
bool satisfies_where(struct stack_builder *builder, const struct stack *stack);

/* Numbers and weighs the sample, and returns whether it is to have a stack. */
static inline bool admit(struct stack_builder *builder, struct sample *sample, const struct record *r, bool is_kept)
{
	sample->number = ++builder->sample_count;
	if (UNLIKELY(builder->options->names_processes))
		name_process(builder, sample);
	if (!keeps_event(builder, sample->event) || !sample_weigh(&builder->samples, sample, r, &builder->values) ||
	    !is_kept)
		return false;
	/* What --where can tell already is spared its unwinding and its names. */
	return !builder->where_needs_no_frames || satisfies_where(builder, &(struct stack){ .sample = sample });
}

static inline void put_stack(void *context, const struct stack *stack)
{
	struct stack_builder *builder = context;

	builder->empty_count += !stack->count;
	if (!builder->filter->expression.given || satisfies_where(builder, stack))
		builder->options->sink.take(builder->options->sink.context, stack);
}

/* Hands on the frames that the resolver has, with the sample's own address. */
static inline void put_resolved(struct stack_builder *builder, const struct sample *sample)
{
	struct resolver *resolver = &builder->resolver;
	struct stack stack = { .sample = sample, .count = resolver->frames.count };

	if (sample->has_ip && (!stack.count || resolver->frames.items[0].ip != sample->ip))
		resolver_add_own_address(resolver, sample);
	stack.frames = resolver->frames.items;
	if (resolver->frames.count)
		stack.self = stack.frames + (resolver->frames.count > stack.count ? stack.count : 0);
	if (!stack.count)
		stack.count = resolver->frames.count;
	put_stack(builder, &stack);
	resolver->frames.count = 0;
}

static inline struct frame frame_of_name(struct locations *locations, const struct location *location)
{
	return (struct frame){ .file_off = NO_FILE_OFFSET,
			       .vaddr = NO_FILE_OFFSET,
			       .location = locations_intern(locations, location) };
}

/* Adds a caller to builder->named. Its name, escaped as in a record line, becomes the location's symbol. */
void add_named_frame(struct stack_builder *builder, struct str name, struct location *location);
void put_named_stack(struct stack_builder *builder, struct sample *sample);

/* In builder_chains.c. */
void build_from_sample(struct stack_builder *builder, const struct record *record);
/* For an EVENT or SPAN, whose addresses are those of that process. */
void build_from_chain(struct stack_builder *builder, const struct record *record, const struct value *chain,
		      int64_t pid);
/* Hands on the samples that waited for this CALLCHAIN_DEFERRED record. */
void build_from_deferred_chain(struct stack_builder *builder, const struct record *record);
/* Hands on all that still wait. */
void build_without_deferred_chains(struct stack_builder *builder);

/* In builder_hardware.c. The last hands on the samples that were only counted so far. */
void build_from_branch_stack(struct stack_builder *builder, const struct record *record);
void build_from_spe(struct stack_builder *builder, const struct record *record);
void build_from_repeats(struct stack_builder *builder);

#endif
