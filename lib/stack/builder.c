#include "stack/builder.h"

#include "records/spe_kinds.h"
#include "stack/frame_line.h"

#define NO_FIELD (FIELDS_MAX - 1) /* no kind that is read here has that many */
#define REORDER_LIMIT 4096	  /* how far a FRAME line may come after its place */

/* Where each kind keeps what all samples have. */
struct sample_fields {
	unsigned event, attr, comm, mode, ip, period;
};

static const struct sample_fields *fields_of(const struct record *r)
{
	static const struct sample_fields sample = { SAMPLE_EVENT, SAMPLE_ATTR, SAMPLE_COMM,
						     SAMPLE_MODE,  SAMPLE_IP,	SAMPLE_PERIOD },
					  spe = { SPE_EVENT, NO_FIELD, SPE_COMM, SPE_MODE, SPE_PC, SPE_PERIOD },
					  frame = { FRAME_EVENT, FRAME_ATTR, FRAME_COMM,
						    FRAME_MODE,	 FRAME_IP,   FRAME_PERIOD };

	return r->kind == &perf_kinds[KIND_SAMPLE] ? &sample : r->kind == &spe_kinds[KIND_SPE] ? &spe : &frame;
}

void stack_builder_init(struct stack_builder *s, const struct symbol_search *search)
{
	*s = (struct stack_builder){ .diag = search->diag, .threads.keeps_history = true };
	s->resolver.objects.locations = &s->locations;
	s->resolver.objects.search = *search;
}

static struct sample sample_of(struct stack_builder *s, const struct record *r)
{
	const struct sample_fields *fields = fields_of(r);
	uint64_t mode = record_number(r, fields->mode, MODE_UNKNOWN);
	struct span comm = record_span(r, fields->comm);

	if (!s->last_comm || !span_equal(s->last_comm->text, comm))
		s->last_comm = locations_name(&s->locations, comm);
	return (struct sample){
		.time = r->time,
		.period = record_number(r, fields->period, 1),
		.cpu = r->cpu,
		.pid = r->pid,
		.tid = r->tid,
		.event =
			events_find(&s->events, record_span(r, fields->event), record_number(r, fields->attr, NO_ATTR)),
		.comm = s->last_comm,
		.mode = mode < MODE_COUNT ? (enum mode)mode : MODE_UNKNOWN,
		.has_ip = record_has(r, fields->ip),
		.ip = record_number(r, fields->ip, 0),
	};
}

static bool keeps_names(struct stack_builder *s, struct span event, struct span comm)
{
	/* Both are asked, so that neither seems never to have matched. */
	bool keeps_event = name_filter_keeps(&s->event_filter, event);

	return name_filter_keeps(&s->comm_filter, comm) && keeps_event;
}

bool stack_builder_keeps(struct stack_builder *s, const struct record *r)
{
	bool keeps_columns = filter_keeps(s->filter, r);

	return keeps_names(s, record_span(r, fields_of(r)->event), record_span(r, fields_of(r)->comm)) && keeps_columns;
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
	if (!keeps_names(s, sample->event->name, sample->comm ? sample->comm->text : span_of("")) || !is_kept)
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

/* The chain up to its first user address, and then the calls that the branch stack holds. */
static struct value with_lbr_stack(struct stack_builder *s, const struct record *r, const struct value *chain)
{
	size_t i = 0;

	s->lbr_chain.count = 0;
	for (; i < chain->number && value_item(chain, i) != MARKER_USER; i++)
		*ARRAY_ADD(&s->lbr_chain) = value_item(chain, i);
	if (!chain->number && record_has(r, SAMPLE_IP))
		*ARRAY_ADD(&s->lbr_chain) = r->values[SAMPLE_IP].number;
	*ARRAY_ADD(&s->lbr_chain) = MARKER_USER;
	if (i + 1 < chain->number)
		*ARRAY_ADD(&s->lbr_chain) = value_item(chain, i + 1);
	else if (record_count(r, SAMPLE_BRANCH_TO) && (chain->number || record_number(r, SAMPLE_MODE, 0) != MODE_USER))
		*ARRAY_ADD(&s->lbr_chain) = record_item(r, SAMPLE_BRANCH_TO, 0);
	for (i = 0; i < record_count(r, SAMPLE_BRANCH_FROM); i++)
		*ARRAY_ADD(&s->lbr_chain) = record_item(r, SAMPLE_BRANCH_FROM, i);
	return (struct value){ s->lbr_chain.count, s->lbr_chain.items };
}

static void take_sample(struct stack_builder *s, const struct record *r)
{
	struct sample sample = sample_of(s, r);
	struct value chain = record_has(r, SAMPLE_CHAIN) ? r->values[SAMPLE_CHAIN] : (struct value){ 0 };
	size_t counters = size_min(record_count(r, SAMPLE_READ_ATTRS), record_count(r, SAMPLE_READ_GROWTH));
	const struct sampled_event *leader = sample.event;
	bool is_kept = filter_keeps(s->filter, r);

	if (leader->has_chains && record_span(r, SAMPLE_USER_STACK).len && !s->has_warned_of_unwinding) {
		diag_warn(s->diag, "this was recorded with --call-graph dwarf: its user frames need unwinding, which "
				   "ccname does not do yet; record with --call-graph fp or lbr to get them");
		s->has_warned_of_unwinding = true;
	}
	if (leader->has_lbr_stacks && record_count(r, SAMPLE_BRANCH_FROM) && !chain_is_deferred(&chain))
		chain = with_lbr_stack(s, r, &chain);
	sample.has_chain = chain.number || leader->has_chains;
	if (!counters)
		take_chain(s, &sample, &chain, is_kept);
	/* A group that is read in one sample counts as a sample for each counter that has grown. */
	for (size_t i = 0; i < counters; i++) {
		const struct sampled_event *event = events_at(&s->events, record_item(r, SAMPLE_READ_ATTRS, i));

		sample.event = event ? event : i ? events_find(&s->events, span_of(""), NO_ATTR) : leader;
		sample.period = record_item(r, SAMPLE_READ_GROWTH, i);
		if (sample.period)
			take_chain(s, &sample, &chain, is_kept);
	}
}

static void take_spe(struct stack_builder *s, const struct record *r)
{
	struct sample sample = sample_of(s, r);
	const struct thread_state *thread =
		r->pid < 0 && r->tid > 0 ? threads_find(&s->threads, r->tid, r->time) : NULL;

	if (thread)
		sample.pid = thread->pid;
	take_chain(s, &sample, &(struct value){ 0 }, filter_keeps(s->filter, r));
}

static void finish_gathering(struct stack_builder *s)
{
	struct stack stack = { &s->gathered, s->gathered_frames.items, s->gathered_frames.count, &s->gathered_self };

	if (!stack.count)
		return;
	if (!s->gathered_self.location)
		stack.self = stack.frames;
	s->sink.take(s->sink.context, &stack);
	s->gathered_frames.count = 0;
}

/* Where a frame of this depth goes among those gathered; SIZE_MAX if it cannot be of the same sample. */
static size_t location_for_depth(const struct stack_builder *s, const struct record *r)
{
	uint64_t depth = record_number(r, FRAME_DEPTH, 0);
	size_t count = s->gathered_frames.count, at = count;

	if (!record_has(r, FRAME_DEPTH))
		return record_has(r, FRAME_SAMPLE) ? at : SIZE_MAX;
	while (at && count - at < REORDER_LIMIT && s->gathered_depths.items[at - 1] > depth)
		at--;
	if ((at && s->gathered_depths.items[at - 1] >= depth) || (at < count && !record_has(r, FRAME_SAMPLE)))
		return SIZE_MAX;
	return at;
}

static void gather(struct stack_builder *s, size_t at, const struct record *r)
{
	size_t later = s->gathered_frames.count++ - at;

	ARRAY_RESERVE(&s->gathered_frames, s->gathered_frames.count);
	ARRAY_RESERVE(&s->gathered_depths, s->gathered_frames.count);
	memmove(s->gathered_frames.items + at + 1, s->gathered_frames.items + at,
		later * sizeof *s->gathered_frames.items);
	memmove(s->gathered_depths.items + at + 1, s->gathered_depths.items + at,
		later * sizeof *s->gathered_depths.items);
	s->gathered_frames.items[at] = frame_of_line(&s->locations, r);
	s->gathered_depths.items[at] = record_number(r, FRAME_DEPTH, 0);
	if (!at)
		s->gathered_self = record_has(r, FRAME_SELF_IP) ? self_of_line(&s->locations, r) : (struct frame){ 0 };
}

/* Lines of one sample follow each other, though a filter may have taken some out, and sort(1) shuffled the rest. */
static void take_frame_line(struct stack_builder *s, const struct record *r)
{
	uint64_t number = record_number(r, FRAME_SAMPLE, 0), depth = record_number(r, FRAME_DEPTH, 0);
	size_t at = location_for_depth(s, r);

	s->sample_count++;
	if (!stack_builder_keeps(s, r))
		return;
	if (number != s->gathered.number || r->time != s->gathered.time || r->tid != s->gathered.tid || at == SIZE_MAX)
		finish_gathering(s);
	if (!s->gathered_frames.count) {
		s->gathered = sample_of(s, r);
		s->gathered.number = number;
		at = 0;
	}
	s->gathered.has_chain |= depth || s->gathered_frames.count || record_has(r, FRAME_CONTEXT);
	if (s->gathered_frames.count < STACK_LIMIT)
		gather(s, at, r);
	else
		diag_damage(s->diag, NO_OFFSET, "sample %" PRIu64 " has more frames than the limit of %zu", number,
			    STACK_LIMIT);
}

bool stack_builder_take(struct stack_builder *s, const struct record *r)
{
	enum perf_kind kind = perf_kind_of(r);

	if (kind == KIND_SAMPLE) {
		take_sample(s, r);
	} else if (r->kind == &spe_kinds[KIND_SPE]) {
		take_spe(s, r);
	} else if (r->kind == &stack_kinds[KIND_FRAME]) {
		take_frame_line(s, r);
	} else {
		struct waiting *waiting;

		while (kind == KIND_CALLCHAIN_DEFERRED && (waiting = deferred_take(&s->deferred, r->tid)))
			release(s, waiting, r);
		if (kind == KIND_ATTR)
			events_declare(&s->events, r);
		if (kind == KIND_PICKED)
			events_pick(&s->events, record_span(r, PICKED_EVENT));
		threads_note(&s->threads, r);
		resolver_note(&s->resolver, r);
		return false;
	}
	return true;
}

void stack_builder_flush(struct stack_builder *s)
{
	finish_gathering(s);
	while (s->deferred.oldest)
		release_oldest(s);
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
	events_free(&s->events);
	locations_free(&s->locations);
	threads_free(&s->threads);
	table_free(&s->deferred.newest_by_tid);
	free(s->lbr_chain.items);
	free(s->gathered_frames.items);
	free(s->gathered_depths.items);
}
