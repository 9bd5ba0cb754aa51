#include "stack/builder.h"

#include "records/spe_kinds.h"
#include "stack/kinds.h"

void stack_builder_init(struct stack_builder *s, const struct symbol_search *search)
{
	*s = (struct stack_builder){ .diag = search->diag, .threads.keeps_history = true };
	s->samples.locations = s->resolver.objects.locations = &s->locations;
	s->resolver.objects.search = *search;
	s->callchains = (struct callchains){ .diag = s->diag, .resolver = &s->resolver };
	s->frame_reader = (struct frame_reader){ .diag = s->diag, .samples = &s->samples, .sink = &s->sink };
}

static bool keeps_names(struct stack_builder *s, const struct sample *sample)
{
	/* Both are asked, so that neither seems never to have matched. */
	bool keeps_event = name_filter_keeps(&s->event_filter, sample->event->name);

	return name_filter_keeps(&s->comm_filter, sample->comm ? sample->comm->text : span_of("")) && keeps_event;
}

bool stack_builder_keeps(struct stack_builder *s, const struct record *r)
{
	bool keeps_columns = filter_keeps(s->filter, r);
	struct sample sample;

	if (!s->event_filter.text && !s->comm_filter.text)
		return keeps_columns;
	sample = sample_read(&s->samples, r);
	return keeps_names(s, &sample) && keeps_columns;
}

/* Hands on the frames that the resolver has, with the sample's own address. */
static void hand_on(struct stack_builder *s, const struct sample *sample)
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
	s->empty_count += !stack.count;
	s->sink.take(s->sink.context, &stack);
	resolver->frames.count = 0;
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

static void take_chain(struct stack_builder *s, struct sample *sample, const struct value *chain, bool is_kept)
{
	sample->number = ++s->sample_count;
	if (!keeps_names(s, sample) || !is_kept)
		return;
	if (chain_is_deferred(chain)) {
		deferred_hold(&s->deferred, sample, chain);
		while (s->deferred.bytes > DEFERRED_LIMIT_MIB * MIB)
			release_oldest(s);
	} else {
		resolver_add_chain(&s->resolver, sample, sample->time, CONTEXT_NONE, chain);
		hand_on(s, sample);
	}
}

static void take_sample(struct stack_builder *s, const struct record *r)
{
	struct sample sample = sample_read(&s->samples, r);
	struct value chain = callchain_of(&s->callchains, &sample, r);
	size_t counters = size_min(record_count(r, SAMPLE_READ_ATTRS), record_count(r, SAMPLE_READ_GROWTH));
	const struct sampled_event *leader = sample.event;
	bool is_kept = filter_keeps(s->filter, r);

	sample.has_chain = chain.number || leader->has_chains;
	if (!counters)
		take_chain(s, &sample, &chain, is_kept);
	/* A group that is read in one sample counts as a sample for each counter that has grown. */
	for (size_t i = 0; i < counters; i++) {
		const struct sampled_event *event = events_at(&s->samples.events, record_item(r, SAMPLE_READ_ATTRS, i));

		sample.event = event ? event : i ? events_find(&s->samples.events, span_of(""), NO_ATTR) : leader;
		sample.period = record_item(r, SAMPLE_READ_GROWTH, i);
		if (sample.period)
			take_chain(s, &sample, &chain, is_kept);
	}
}

static void take_spe(struct stack_builder *s, const struct record *r)
{
	struct sample sample = sample_read(&s->samples, r);
	const struct thread_state *thread =
		r->pid < 0 && r->tid > 0 ? threads_find(&s->threads, r->tid, r->time) : NULL;

	if (thread)
		sample.pid = thread->pid;
	take_chain(s, &sample, &(struct value){ 0 }, filter_keeps(s->filter, r));
}

bool stack_builder_take(struct stack_builder *s, const struct record *r)
{
	enum perf_kind kind = perf_kind_of(r);

	if (kind == KIND_SAMPLE) {
		take_sample(s, r);
	} else if (r->kind == &spe_kinds[KIND_SPE]) {
		take_spe(s, r);
	} else if (r->kind == &stack_kinds[KIND_FRAME]) {
		s->sample_count++;
		if (stack_builder_keeps(s, r))
			frame_reader_take(&s->frame_reader, r);
	} else {
		struct waiting *waiting;

		while (kind == KIND_CALLCHAIN_DEFERRED && (waiting = deferred_take(&s->deferred, r->tid)))
			release(s, waiting, r);
		if (kind == KIND_ATTR)
			events_declare(&s->samples.events, r);
		if (kind == KIND_PICKED)
			events_pick(&s->samples.events, record_span(r, PICKED_EVENT));
		threads_note(&s->threads, r);
		resolver_note(&s->resolver, r);
		return false;
	}
	return true;
}

void stack_builder_flush(struct stack_builder *s)
{
	frame_reader_finish(&s->frame_reader);
	while (s->deferred.oldest)
		release_oldest(s);
	callchains_finish(&s->callchains);
	if (s->unmerged_count)
		diag_warn(s->diag,
			  "%" PRIu64 " samples lack their user frames: the deferred chain never came, or not "
			  "within " STRING_OF(DEFERRED_LIMIT_MIB) " MiB of waiting samples",
			  s->unmerged_count);
	if (s->empty_count)
		diag_warn(s->diag, "%" PRIu64 " samples hold no address, and so have no frames", s->empty_count);
}

void stack_builder_free(struct stack_builder *s)
{
	name_filter_finish(&s->event_filter, s->diag);
	name_filter_finish(&s->comm_filter, s->diag);
	resolver_free(&s->resolver);
	events_free(&s->samples.events);
	locations_free(&s->locations);
	threads_free(&s->threads);
	table_free(&s->deferred.newest_by_tid);
}
