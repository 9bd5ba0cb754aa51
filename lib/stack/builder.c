#include "stack/builder.h"

#include "line/value_text.h"
#include "records/event_kinds.h"
#include "records/spe_kinds.h"
#include "stack/kinds.h"
#include "stack/unwind/false_callers.h"

static bool keeps_event(struct stack_builder *builder, const struct sampled_event *event)
{
	return name_filter_keeps(&builder->options->event_filter, event->name);
}

/* For an event whose samples are not seen here. Other weights than these may be lacking from all of them. */
static void note_unseen_samples(struct stack_builder *builder, struct sampled_event *event)
{
	event->has_samples |= builder->options->request.weight <= WEIGHT_COUNT && keeps_event(builder, event);
}

/* Every filter is asked, so that none seems never to have matched. */
bool stack_builder_keeps(struct stack_builder *builder, const struct record *r)
{
	bool is_kept = filter_keeps(builder->filter, r);
	struct sample sample;

	if (is_kept && !builder->options->event_filter.text)
		return true;
	sample = sample_read(&builder->samples, r);
	note_unseen_samples(builder, sample.event);
	return keeps_event(builder, sample.event) && is_kept;
}

/* Numbers and weighs the sample, and returns whether it is to have a stack. */
static inline bool admit(struct stack_builder *builder, struct sample *sample, const struct record *r, bool is_kept)
{
	sample->number = ++builder->sample_count;
	if (!keeps_event(builder, sample->event) || !sample_weigh(&builder->samples, sample, r, &builder->values) ||
	    !is_kept)
		return false;
	/* What --where can tell already is spared its unwinding and its names. */
	return !builder->options->where.needs_no_frames ||
	       stack_where_keeps(&builder->options->where, &(struct stack){ .sample = sample });
}

static inline void put_stack(void *context, const struct stack *stack)
{
	struct stack_builder *builder = context;

	builder->empty_count += !stack->count;
	builder->options->sink.take(builder->options->sink.context, stack);
}

/* Hands on the frames that the resolver has, with the sample's own address. */
static inline void hand_on(struct stack_builder *builder, const struct sample *sample)
{
	struct resolver *resolver = &builder->resolver;
	struct stack stack = { .sample = sample, .count = resolver->frames.count };

	if (sample->has_ip && (!stack.count || resolver->frames.items[0].ip != sample->ip))
		resolver_add_chain(resolver, sample, sample->time, CONTEXT_NONE, &(struct value){ 1, &sample->ip });
	stack.frames = resolver->frames.items;
	if (resolver->frames.count)
		stack.self = stack.frames + (resolver->frames.count > stack.count ? stack.count : 0);
	if (!stack.count)
		stack.count = resolver->frames.count;
	put_stack(builder, &stack);
	resolver->frames.count = 0;
}

static void hand_on_named(struct stack_builder *builder, struct sample *sample)
{
	size_t count = builder->named.frames.count;

	sample->has_chain = sample->has_only_names = builder->has_read_frames = true;
	put_stack(builder, &(struct stack){ sample, builder->named.frames.items, count,
					    count ? builder->named.frames.items : NULL });
}

NEVER_INLINE void cut_at_stray_caller(struct stack_builder *builder, struct sample *sample, uint64_t time)
{
	struct resolver *resolver = &builder->resolver;

	drop_false_callers(resolver, &builder->callchains.caller_verdicts, sample->pid, time);
	if (!sample->is_cut)
		stack_ends_count(&builder->callchains.ends, END_STRAY_CALLER,
				 resolver->frames.items[resolver->frames.count - 1].location->dso);
	sample->is_cut = true;
}

/* Adds the part of the sample's chain that has its outermost frames. */
ALWAYS_INLINE void end_chain(struct stack_builder *builder, struct sample *sample, uint64_t time, enum context context,
			     const struct value *chain)
{
	if (UNLIKELY(!resolver_add_chain(&builder->resolver, sample, time, context, chain)))
		cut_at_stray_caller(builder, sample, time);
	builder->callchains.ends.by_cause[END_WHOLE].count += !sample->is_cut;
}

/* `chain` ends in the marker and the cookie of a deferred part, which is added if it has come. */
static void hand_on_deferred(struct stack_builder *builder, struct sample *sample, struct value chain)
{
	const struct last_chain *last =
		deferred_last_chain(&builder->deferred, sample->tid, value_item(&chain, (size_t)chain.number - 1));

	chain.number -= 2;
	resolver_add_chain(&builder->resolver, sample, sample->time, CONTEXT_NONE, &chain);
	if (last) {
		chain = (struct value){ last->addresses.len / sizeof(uint64_t), last->addresses.data };
		chain = callchain_deferred(&builder->callchains, sample, &chain);
		end_chain(builder, sample, last->time, CONTEXT_USER_DEFERRED, &chain);
	} else {
		builder->unmerged_count++;
		sample->is_cut = true;
	}
	hand_on(builder, sample);
}

/* Frees the waiting sample. */
static void release(struct stack_builder *builder, struct waiting *waiting)
{
	hand_on_deferred(builder, &waiting->sample, (struct value){ waiting->count, waiting->chain });
	free(waiting);
}

static void release_oldest(struct stack_builder *builder)
{
	release(builder, deferred_take(&builder->deferred, builder->deferred.oldest->sample.tid));
}

NEVER_INLINE void take_deferred_chain(struct stack_builder *builder, struct sample *sample, const struct value *chain)
{
	if (deferred_last_chain(&builder->deferred, sample->tid, value_item(chain, (size_t)chain->number - 1))) {
		hand_on_deferred(builder, sample, *chain);
		return;
	}
	deferred_hold(&builder->deferred, sample, chain);
	while (builder->deferred.bytes > DEFERRED_LIMIT_MIB * MIB)
		release_oldest(builder);
}

ALWAYS_INLINE void take_chain(struct stack_builder *builder, struct sample *sample, const struct value *chain)
{
	if (chain_is_deferred(chain)) {
		take_deferred_chain(builder, sample, chain);
	} else {
		end_chain(builder, sample, sample->time, CONTEXT_NONE, chain);
		hand_on(builder, sample);
	}
}

/* A group that is read in one sample counts as a sample for each counter that has grown. */
static void take_group(struct stack_builder *builder, struct sample *leader, const struct record *r, size_t counters)
{
	bool is_kept = filter_keeps(builder->filter, r), has_chain = false;
	struct sample sample = *leader;
	struct value chain = { 0 };

	for (size_t i = 0; i < counters; i++) {
		sample.event = events_at(builder->samples.events, record_item(r, SAMPLE_READ_ATTRS, i));
		if (!sample.event)
			sample.event = i ? events_find(builder->samples.events, str_of(""), NO_ATTR) : leader->event;
		sample.period = record_item(r, SAMPLE_READ_GROWTH, i);
		if (!sample.period || !admit(builder, &sample, r, is_kept))
			continue;
		if (!has_chain)
			chain = callchain_of(&builder->callchains, leader, r);
		sample.is_cut = leader->is_cut;
		sample.link = leader->link;
		has_chain = true;
		sample.has_chain = chain.number || leader->event->has_chains;
		take_chain(builder, &sample, &chain);
	}
}

static void take_sample(struct stack_builder *builder, const struct record *r)
{
	size_t counters = size_min(record_count(r, SAMPLE_READ_ATTRS), record_count(r, SAMPLE_READ_GROWTH));
	struct sample sample = sample_read(&builder->samples, r);
	struct value chain;

	if (UNLIKELY(counters) && builder->options->request.weight != WEIGHT_OFF_CPU) {
		take_group(builder, &sample, r, counters);
	} else if (admit(builder, &sample, r, filter_keeps(builder->filter, r))) {
		chain = callchain_of(&builder->callchains, &sample, r);
		sample.has_chain = chain.number || sample.event->has_chains;
		take_chain(builder, &sample, &chain);
	}
}

static void take_spe(struct stack_builder *builder, const struct record *r)
{
	struct sample sample = sample_read(&builder->samples, r);
	const struct thread_state *thread =
		r->pid < 0 && r->tid > 0 ? threads_find(&builder->threads, r->tid, r->time) : NULL;

	if (thread)
		sample.pid = thread->pid;
	if (admit(builder, &sample, r, filter_keeps(builder->filter, r)))
		hand_on(builder, &sample);
}

/* Returns whether the event has a stack. */
static bool take_event(struct stack_builder *builder, const struct record *r)
{
	const struct field *field = &r->kind->fields[EVENT_STACK];
	const struct value *stack = &r->values[EVENT_STACK];
	struct sample sample;
	char *list;

	if (!record_has(r, EVENT_STACK))
		return false;
	list = buffer_room(&builder->names, value_max(field->type, stack));
	sample = sample_read(&builder->samples, r);
	if (admit(builder, &sample, r, filter_keeps(builder->filter, r))) {
		named_stack_from_list(&builder->named, str_between(list, put_value(list, field, stack)));
		hand_on_named(builder, &sample);
	}
	return true;
}

static void note_picked(struct stack_builder *builder, const struct record *r)
{
	struct sampled_event *event = events_find(builder->samples.events, record_str(r, PICKED_EVENT), NO_ATTR);

	/* A shard tells which events had samples in the others. A pick comes too late once there are samples here. */
	if (record_has(r, PICKED_SAMPLES))
		note_unseen_samples(builder, event);
	else
		event->is_picked |= !builder->sample_count;
}

static void note_sideband(struct stack_builder *builder, const struct record *r)
{
	enum perf_kind kind = perf_kind_of(r);
	struct waiting *waiting;

	if (kind == KIND_CALLCHAIN_DEFERRED)
		deferred_keep_chain(&builder->deferred, r);
	while (kind == KIND_CALLCHAIN_DEFERRED && (waiting = deferred_take(&builder->deferred, r->tid)))
		release(builder, waiting);
	if (kind == KIND_EXIT)
		deferred_forget_thread(&builder->deferred, r->tid);
	if (kind == KIND_ATTR)
		events_declare(builder->samples.events, r);
	if (kind == KIND_PICKED)
		note_picked(builder, r);
	if (sample_request_has_keys(&builder->options->request))
		tracepoints_note(&builder->samples.tracepoints, r);
	if (!builder->meets_no_spe)
		threads_note(&builder->threads, r);
	callchains_note(&builder->callchains, r);
}

static bool take(struct stack_builder *builder, const struct record *r)
{
	if (r->kind == &perf_kinds[KIND_SAMPLE]) {
		take_sample(builder, r);
	} else if (r->kind == &stack_kinds[KIND_FRAME]) {
		builder->sample_count++;
		builder->has_read_frames = true;
		if (stack_builder_keeps(builder, r))
			frame_reader_take(&builder->frame_reader, r);
	} else if (r->kind == &spe_kinds[KIND_SPE]) {
		take_spe(builder, r);
	} else if (r->kind == &ftrace_kinds[KIND_EVENT]) {
		return take_event(builder, r);
	} else {
		note_sideband(builder, r);
		return false;
	}
	return true;
}

static void take_woken(void *builder, const struct record *r)
{
	take(builder, r);
}

bool stack_builder_take(struct stack_builder *builder, const struct record *r)
{
	if (r->kind == &perf_kinds[KIND_SAMPLE])
		resolver_note_sample(&builder->resolver, r->time);
	else if (r->kind != &stack_kinds[KIND_FRAME])
		resolver_note(&builder->resolver, r);
	return (UNLIKELY(builder->options->request.weight == WEIGHT_OFF_CPU) && off_cpu_take(&builder->off_cpu, r)) ||
	       take(builder, r);
}

/* Their weights were chosen when they were folded, and so was their one event. */
void stack_builder_read_folded(struct stack_builder *builder, struct input *in)
{
	struct sample sample = { .time = NO_TIME, .cpu = NO_ID, .pid = NO_ID, .tid = NO_ID, .is_folded = true };
	struct sampled_events *events = builder->samples.events;
	struct record nameless;
	bool is_kept;

	record_start(&nameless, &stack_kinds[KIND_FRAME]);
	is_kept = filter_keeps(builder->filter, &nameless);
	for (size_t i = events->list.count; i--;)
		if (events->list.items[i]->has_samples && !events->list.items[i]->is_dummy)
			sample.event = events->list.items[i];
	if (!sample.event)
		sample.event = events_find(events, str_of(""), NO_ATTR);
	while (named_stack_read_folded(&builder->named, in, &sample.weight)) {
		sample.number = ++builder->sample_count;
		sample.period = sample.weight;
		if (is_kept)
			hand_on_named(builder, &sample);
	}
}

void stack_builder_init(struct stack_builder *builder, struct stack_options *options, struct filter *filter,
			struct sampled_events *events, const struct symbol_search *search)
{
	*builder = (struct stack_builder){
		.options = options,
		.filter = filter,
		.diag = search->diag,
		.threads.keeps_history = true,
		.named.locations = &options->locations,
	};
	sample_reader_init(&builder->samples, &options->locations, &options->request, events, search->diag);
	resolver_init(&builder->resolver, &options->locations, search, options->naming);
	callchains_init(&builder->callchains, &builder->resolver, search->diag);
	off_cpu_init(&builder->off_cpu, &builder->samples, &options->event_filter,
		     (struct sink){ .take = take_woken, .context = builder });
	frame_reader_init(&builder->frame_reader, &builder->samples,
			  (struct stack_sink){ .take = put_stack, .context = builder }, options->keeps_frame_lines,
			  search->diag);
}

void stack_builder_flush(struct stack_builder *builder)
{
	const struct sample_request *request = &builder->options->request;

	if (request->weight == WEIGHT_OFF_CPU && !builder->named.folded_count)
		off_cpu_finish(&builder->off_cpu, builder->diag);
	frame_reader_finish(&builder->frame_reader);
	while (builder->deferred.oldest)
		release_oldest(builder);
	callchains_finish(&builder->callchains);
	resolver_finish(&builder->resolver);
	named_stack_finish(&builder->named, builder->diag);
	if (builder->unmerged_count)
		diag_warn(builder->diag,
			  "%" PRIu64 " samples lack their user frames: the deferred chain never came, or not "
			  "within " STRING_OF(DEFERRED_LIMIT_MIB) " MiB of waiting samples",
			  builder->unmerged_count);
	if (builder->empty_count)
		diag_warn(builder->diag, "%" PRIu64 " samples hold no address, and so have no frames",
			  builder->empty_count);
	if (builder->samples.unweighed_count)
		diag_warn(builder->diag,
			  "%" PRIu64 " samples are left out, as they have no %.*s that is a number of 0 or more",
			  builder->samples.unweighed_count, STR_ARGS(request->weight_key.wanted->key.name));
}

void stack_builder_free(struct stack_builder *builder)
{
	resolver_free(&builder->resolver);
	tracepoints_free(&builder->samples.tracepoints);
	threads_free(&builder->threads);
	deferred_free(&builder->deferred);
	free(builder->values.data);
	free(builder->names.data);
}
