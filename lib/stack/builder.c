#include "stack/builder.h"

#include "records/event_kinds.h"
#include "records/spe_kinds.h"
#include "stack/layout/frame_lines.h"

static bool keeps_event(struct stack_builder *s, const struct sampled_event *event)
{
	return name_filter_keeps(&s->options->event_filter, event->name);
}

static bool keeps_comm(struct stack_builder *s, const struct sample *sample)
{
	return name_filter_keeps(&s->options->comm_filter, sample->comm ? sample->comm->text : span_of(""));
}

/* For an event whose samples are not seen here. Other weights than these may be lacking from all of them. */
static void note_unseen_samples(struct stack_builder *s, struct sampled_event *event)
{
	event->has_samples |= s->options->request.weight <= WEIGHT_COUNT && keeps_event(s, event);
}

/* Every filter is asked, so that none seems never to have matched. */
bool stack_builder_keeps(struct stack_builder *s, const struct record *r)
{
	bool is_kept = filter_keeps(s->filter, r);
	struct sample sample;

	if (is_kept && !s->options->event_filter.text && !s->options->comm_filter.text)
		return true;
	sample = sample_read(&s->samples, r);
	note_unseen_samples(s, sample.event);
	is_kept &= keeps_comm(s, &sample);
	return keeps_event(s, sample.event) && is_kept;
}

static bool where_keeps(struct stack_builder *s, const struct stack *stack)
{
	return frame_lines_match(&s->filter->where, &s->options->request.keys, stack);
}

/* Numbers and weighs the sample, and returns whether it is to have a stack. */
static inline bool admit(struct stack_builder *s, struct sample *sample, const struct record *r, bool is_kept)
{
	sample->number = ++s->sample_count;
	is_kept &= keeps_comm(s, sample);
	if (!keeps_event(s, sample->event) || !sample_weigh(&s->samples, sample, r, &s->values) || !is_kept)
		return false;
	/* What --where can tell already is spared its unwinding and its names. */
	return !s->where_needs_no_frames || where_keeps(s, &(struct stack){ .sample = sample });
}

static inline void put_stack(void *builder, const struct stack *stack)
{
	struct stack_builder *s = builder;

	if (UNLIKELY(s->filter->where.text) && !where_keeps(s, stack))
		return;
	s->empty_count += !stack->count;
	s->options->sink.take(s->options->sink.context, stack);
}

/* Hands on the frames that the resolver has, with the sample's own address. */
static inline void hand_on(struct stack_builder *s, const struct sample *sample)
{
	struct resolver *resolver = &s->resolver;
	struct stack stack = { .sample = sample, .count = resolver->frames.count };

	if (sample->has_ip && (!stack.count || resolver->frames.items[0].ip != sample->ip))
		resolver_add_chain(resolver, sample, sample->time, CONTEXT_NONE, &(struct value){ 1, &sample->ip });
	stack.frames = resolver->frames.items;
	if (resolver->frames.count)
		stack.self = stack.frames + (resolver->frames.count > stack.count ? stack.count : 0);
	if (!stack.count)
		stack.count = resolver->frames.count;
	put_stack(s, &stack);
	resolver->frames.count = 0;
}

static void hand_on_named(struct stack_builder *s, struct sample *sample)
{
	size_t count = s->named.frames.count;

	sample->has_chain = sample->has_only_names = s->has_read_frames = true;
	put_stack(s, &(struct stack){ sample, s->named.frames.items, count, count ? s->named.frames.items : NULL });
}

/* Frees the waiting sample. `user` is the CALLCHAIN_DEFERRED record that ends the wait, or NULL. */
static void release(struct stack_builder *s, struct waiting *waiting, const struct record *user)
{
	const struct sample *sample = &waiting->sample;

	resolver_add_chain(&s->resolver, sample, sample->time, CONTEXT_NONE,
			   &(struct value){ waiting->count - 2, waiting->chain });
	if (!user || record_number(user, DEFERRED_COOKIE, 0) != waiting->chain[waiting->count - 1])
		s->unmerged_count++;
	else if (record_has(user, DEFERRED_CHAIN))
		resolver_add_chain(&s->resolver, sample, user->time, CONTEXT_USER_DEFERRED,
				   &user->values[DEFERRED_CHAIN]);
	hand_on(s, sample);
	free(waiting);
}

static void release_oldest(struct stack_builder *s)
{
	release(s, deferred_take(&s->deferred, s->deferred.oldest->sample.tid), NULL);
}

ALWAYS_INLINE void take_chain(struct stack_builder *s, const struct sample *sample, const struct value *chain)
{
	if (chain_is_deferred(chain)) {
		deferred_hold(&s->deferred, sample, chain);
		while (s->deferred.bytes > DEFERRED_LIMIT_MIB * MIB)
			release_oldest(s);
	} else {
		resolver_add_chain(&s->resolver, sample, sample->time, CONTEXT_NONE, chain);
		hand_on(s, sample);
	}
}

/* A group that is read in one sample counts as a sample for each counter that has grown. */
static void take_group(struct stack_builder *s, const struct sample *leader, const struct record *r, size_t counters)
{
	bool is_kept = filter_keeps(s->filter, r), has_chain = false;
	struct sample sample = *leader;
	struct value chain = { 0 };

	for (size_t i = 0; i < counters; i++) {
		sample.event = events_at(&s->samples.events, record_item(r, SAMPLE_READ_ATTRS, i));
		if (!sample.event)
			sample.event = i ? events_find(&s->samples.events, span_of(""), NO_ATTR) : leader->event;
		sample.period = record_item(r, SAMPLE_READ_GROWTH, i);
		if (!sample.period || !admit(s, &sample, r, is_kept))
			continue;
		if (!has_chain)
			chain = callchain_of(&s->callchains, leader, r);
		has_chain = true;
		sample.has_chain = chain.number || leader->event->has_chains;
		take_chain(s, &sample, &chain);
	}
}

static void take_sample(struct stack_builder *s, const struct record *r)
{
	size_t counters = size_min(record_count(r, SAMPLE_READ_ATTRS), record_count(r, SAMPLE_READ_GROWTH));
	struct sample sample = sample_read(&s->samples, r);
	struct value chain;

	if (UNLIKELY(counters) && s->options->request.weight != WEIGHT_OFF_CPU) {
		take_group(s, &sample, r, counters);
	} else if (admit(s, &sample, r, filter_keeps(s->filter, r))) {
		chain = callchain_of(&s->callchains, &sample, r);
		sample.has_chain = chain.number || sample.event->has_chains;
		take_chain(s, &sample, &chain);
	}
}

static void take_spe(struct stack_builder *s, const struct record *r)
{
	struct sample sample = sample_read(&s->samples, r);
	const struct thread_state *thread =
		r->pid < 0 && r->tid > 0 ? threads_find(&s->threads, r->tid, r->time) : NULL;

	if (thread)
		sample.pid = thread->pid;
	if (admit(s, &sample, r, filter_keeps(s->filter, r)))
		hand_on(s, &sample);
}

/* Returns whether the event has a stack. */
static bool take_event(struct stack_builder *s, const struct record *r)
{
	struct sample sample;

	s->names.len = 0;
	if (!sample_key_text(&s->stack_key, &(struct key_source){ .record = r }, &s->names))
		return false;
	sample = sample_read(&s->samples, r);
	if (admit(s, &sample, r, filter_keeps(s->filter, r))) {
		named_stack_from_list(&s->named, buffer_span(&s->names));
		hand_on_named(s, &sample);
	}
	return true;
}

static void note_picked(struct stack_builder *s, const struct record *r)
{
	struct sampled_event *event = events_find(&s->samples.events, record_span(r, PICKED_EVENT), NO_ATTR);

	/* A shard tells which events had samples in the others. A pick comes too late once there are samples here. */
	if (record_has(r, PICKED_SAMPLES))
		note_unseen_samples(s, event);
	else
		event->is_picked |= !s->sample_count;
}

static void note_sideband(struct stack_builder *s, const struct record *r)
{
	enum perf_kind kind = perf_kind_of(r);
	struct waiting *waiting;

	while (kind == KIND_CALLCHAIN_DEFERRED && (waiting = deferred_take(&s->deferred, r->tid)))
		release(s, waiting, r);
	if (kind == KIND_ATTR)
		events_declare(&s->samples.events, r);
	if (kind == KIND_PICKED)
		note_picked(s, r);
	if (sample_request_has_keys(&s->options->request))
		tracepoints_note(&s->samples.tracepoints, r);
	threads_note(&s->threads, r);
	callchains_note(&s->callchains, r);
}

static bool take(struct stack_builder *s, const struct record *r)
{
	if (r->kind == &perf_kinds[KIND_SAMPLE]) {
		take_sample(s, r);
	} else if (r->kind == &stack_kinds[KIND_FRAME]) {
		s->sample_count++;
		s->has_read_frames = true;
		if (stack_builder_keeps(s, r))
			frame_reader_take(&s->frame_reader, r);
	} else if (r->kind == &spe_kinds[KIND_SPE]) {
		take_spe(s, r);
	} else if (r->kind == &ftrace_kinds[KIND_EVENT]) {
		return take_event(s, r);
	} else {
		note_sideband(s, r);
		return false;
	}
	return true;
}

static void take_woken(void *builder, const struct record *r)
{
	take(builder, r);
}

bool stack_builder_take(struct stack_builder *s, const struct record *r)
{
	if (r->kind == &perf_kinds[KIND_SAMPLE])
		resolver_note_sample(&s->resolver, r->time);
	else if (r->kind != &stack_kinds[KIND_FRAME])
		resolver_note(&s->resolver, r);
	return (UNLIKELY(s->options->request.weight == WEIGHT_OFF_CPU) && off_cpu_take(&s->off_cpu, r)) || take(s, r);
}

/* Their weights were chosen when they were folded, and so was their one event. */
void stack_builder_read_folded(struct stack_builder *s, struct input *in)
{
	struct sample sample = { .time = NO_TIME, .cpu = NO_ID, .pid = NO_ID, .tid = NO_ID, .is_folded = true };
	bool is_kept = filter_matches(s->filter, ROLE_DATA, NO_TIME, NO_ID, NO_ID, NO_ID) && keeps_comm(s, &sample);

	sample.event = events_find(&s->samples.events, span_of(""), NO_ATTR);
	while (named_stack_read_folded(&s->named, in, &sample.weight)) {
		sample.number = ++s->sample_count;
		sample.period = sample.weight;
		if (is_kept)
			hand_on_named(s, &sample);
	}
}

void stack_builder_init(struct stack_builder *s, struct stack_options *options, struct filter *filter,
			const struct symbol_search *search)
{
	*s = (struct stack_builder){
		.options = options,
		.filter = filter,
		.diag = search->diag,
		.samples = { .locations = &options->locations, .request = &options->request },
		.threads.keeps_history = true,
		.callchains = { .diag = search->diag, .resolver = &s->resolver },
		.resolver = { .objects = { .locations = &options->locations, .search = *search },
			      .naming.options = options->naming },
		.off_cpu = { &s->samples, &options->event_filter, .sink = { take_woken, s } },
		.frame_reader = { search->diag, &s->samples, .sink = { put_stack, s } },
		.named.locations = &options->locations,
		.where_needs_no_frames =
			filter->where.text &&
			!(where_fields(&filter->where, &stack_kinds[KIND_FRAME]) & ~FRAME_SAMPLE_FIELDS),
		.stack_key.name = span_of("stack"),
	};
}

void stack_builder_flush(struct stack_builder *s)
{
	const struct sample_request *request = &s->options->request;

	if (request->weight == WEIGHT_OFF_CPU && !s->named.folded_count)
		off_cpu_finish(&s->off_cpu, s->diag);
	frame_reader_finish(&s->frame_reader);
	while (s->deferred.oldest)
		release_oldest(s);
	callchains_finish(&s->callchains);
	resolver_finish(&s->resolver);
	named_stack_finish(&s->named, s->diag);
	if (s->unmerged_count)
		diag_warn(s->diag,
			  "%" PRIu64 " samples lack their user frames: the deferred chain never came, or not "
			  "within " STRING_OF(DEFERRED_LIMIT_MIB) " MiB of waiting samples",
			  s->unmerged_count);
	if (s->empty_count)
		diag_warn(s->diag, "%" PRIu64 " samples hold no address, and so have no frames", s->empty_count);
	if (s->samples.unweighed_count)
		diag_warn(s->diag,
			  "%" PRIu64 " samples are left out, as they have no %.*s that is a number of 0 or more",
			  s->samples.unweighed_count, SPAN_ARGS(request->weight_key.name));
}

void stack_builder_free(struct stack_builder *s)
{
	resolver_free(&s->resolver);
	events_free(&s->samples.events);
	tracepoints_free(&s->samples.tracepoints);
	threads_free(&s->threads);
	table_free(&s->deferred.newest_by_tid);
	free(s->values.data);
	free(s->names.data);
}
