#include "line/value_text.h"
#include "records/event_kinds.h"
#include "records/spe_kinds.h"
#include "stack/builder_parts.h"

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

void name_process(struct stack_builder *builder, struct sample *sample)
{
	const struct thread_state *first =
		sample->pid < 0 ? NULL : threads_find(&builder->threads, sample->pid, sample->time);

	sample->process = first && first->comm ? locations_name(&builder->options->locations, first->comm->text) : NULL;
}

bool satisfies_where(struct stack_builder *builder, const struct stack *stack)
{
	struct where_lists frames = frame_lists_of(stack);
	struct frame_record sample;

	frame_record_of_sample(&sample, stack, &builder->options->request.keys);
	return filter_expression_holds(builder->filter, &sample.record, &frames);
}

void add_named_frame(struct stack_builder *builder, struct str name, struct location *location)
{
	struct locations *locations = &builder->options->locations;
	char *plain = buffer_room(&builder->name, name.len);

	location->sym = locations_symbol(locations, str_between(plain, unescape(plain, name)));
	*ARRAY_ADD(&builder->named) = frame_of_name(locations, location);
}

void put_named_stack(struct stack_builder *builder, struct sample *sample)
{
	const struct frame *frames = builder->named.count ? builder->named.items : NULL;

	sample->has_chain = sample->has_only_names = builder->has_read_frames = true;
	put_stack(builder, &(struct stack){ sample, frames, builder->named.count, frames });
}

/* For an EVENT or SPAN with a list of the kernel's functions in that field. */
static void build_from_names(struct stack_builder *builder, const struct record *r, unsigned field)
{
	struct sample sample = sample_read(&builder->samples, r);
	char *room = buffer_room(&builder->names, value_max(r->kind->fields[field].type, &r->values[field]));
	struct str list = str_between(room, put_value(room, &r->kind->fields[field], &r->values[field]));

	if (!admit(builder, &sample, r, filter_keeps(builder->filter, r)))
		return;
	for (builder->named.count = 0; list.len;) {
		struct str name = str_split(&list, ',');

		add_named_frame(builder, name,
				&(struct location){ .mode = str_starts(name, "0x") ? MODE_UNKNOWN : MODE_KERNEL });
	}
	put_named_stack(builder, &sample);
}

/* Returns whether the EVENT or SPAN has a stack. */
NEVER_INLINE bool build_from_event(struct stack_builder *builder, const struct record *r)
{
	bool is_span = r->kind == &ftrace_kinds[KIND_SPAN];
	unsigned names = is_span ? SPAN_STACK : EVENT_STACK, chain = is_span ? SPAN_CHAIN : EVENT_CHAIN;

	if (!record_has(r, names) && !record_has(r, chain))
		return false;
	if (!is_span && record_str(r, EVENT_TEXT).len)
		events_find(builder->samples.events, record_str(r, EVENT_EVENT), NO_ATTR)->is_tracepoint = true;
	if (record_has(r, names))
		build_from_names(builder, r, names);
	else
		build_from_chain(builder, r, &r->values[chain],
				 is_span ? (int64_t)record_number(r, SPAN_CHAIN_PID, (uint64_t)r->pid) : r->pid);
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

NEVER_INLINE void note_sideband(struct stack_builder *builder, const struct record *r)
{
	enum perf_kind kind = perf_kind_of(r);

	builder->has_maps |= kind == KIND_MMAP || kind == KIND_MMAP2;
	if (kind == KIND_CALLCHAIN_DEFERRED)
		build_from_deferred_chain(builder, r);
	if (kind == KIND_EXIT)
		deferred_forget_thread(&builder->deferred, r->tid);
	if (kind == KIND_ATTR)
		events_declare(builder->samples.events, r);
	if (kind == KIND_PICKED)
		note_picked(builder, r);
	if (sample_request_has_keys(&builder->options->request))
		tracepoints_note(&builder->samples.keys.tracepoints, r);
	if (!builder->meets_no_lines || builder->options->names_processes)
		threads_note(&builder->threads, r);
	callchains_note(&builder->callchains, r);
}

static bool is_branch_line(struct stack_builder *builder, const struct record *r)
{
	FOR_EACH (extra, r->extras, r->extra_count)
		if (str_is(extra->key, "mispred"))
			return ++builder->branch_count;
	return false;
}

ALWAYS_INLINE bool take(struct stack_builder *builder, const struct record *r)
{
	if (r->kind == &perf_kinds[KIND_SAMPLE]) {
		(builder->options->wants_branches ? build_from_branch_stack : build_from_sample)(builder, r);
	} else if (r->kind == &stack_kinds[KIND_FRAME]) {
		builder->sample_count++;
		builder->has_read_frames = true;
		if ((!builder->options->wants_branches || is_branch_line(builder, r)) &&
		    stack_builder_keeps(builder, r))
			frame_reader_take(&builder->frame_reader, r);
	} else if (r->kind == &spe_kinds[KIND_SPE]) {
		build_from_spe(builder, r);
	} else if (r->kind == &ftrace_kinds[KIND_EVENT] || r->kind == &ftrace_kinds[KIND_SPAN]) {
		return !builder->options->wants_branches && build_from_event(builder, r);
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
	else if (r->kind == &spe_kinds[KIND_SPE])
		resolver_note_time(&builder->resolver, r->time);
	else if (r->kind != &stack_kinds[KIND_FRAME])
		resolver_note(&builder->resolver, r);
	return (UNLIKELY(builder->options->request.weight == WEIGHT_OFF_CPU) && off_cpu_take(&builder->off_cpu, r)) ||
	       take(builder, r);
}

static void lend_kernel_symbols(void *context)
{
	struct stack_builder *builder = context;

	list_kernel_symbols(&builder->resolver.naming, &builder->samples.keys.tracepoints.catalog);
}

void stack_builder_init(struct stack_builder *builder, struct stack_options *options, struct filter *filter,
			struct sampled_events *events, const struct symbol_search *search)
{
	uint64_t tested = key_set_fields(filter->keys, &stack_kinds[KIND_FRAME], KEY_TESTED);
	struct tracepoints *tracepoints = &builder->samples.keys.tracepoints;

	*builder = (struct stack_builder){
		.options = options,
		.filter = filter,
		.diag = search->diag,
		.samples = { .locations = &options->locations,
			     .request = &options->request,
			     .events = events,
			     .keys.resolver = &builder->resolver },
		.threads.keeps_history = true,
		.callchains = { .resolver = &builder->resolver, .unwinder.rules.objects = &builder->resolver.objects },
		.off_cpu = { .samples = &builder->samples,
			     .switch_keys = switch_keys(),
			     .event_filter = &options->event_filter,
			     .sink = { .take = take_woken, .context = builder } },
		.frame_reader = { .diag = search->diag,
				  .samples = &builder->samples,
				  .sink = { .take = put_stack, .context = builder },
				  .keeps_lines = options->keeps_frame_lines },
		.where_needs_no_frames = filter->expression.given && !(tested & ~FRAME_SAMPLE_FIELDS),
	};
	resolver_init(&builder->resolver, &options->locations, search, options->naming);
	tracepoints_init(tracepoints, search->diag);
	tracepoints->catalog.kernel.symbols.load = lend_kernel_symbols;
	tracepoints->catalog.kernel.symbols.context = builder;
}

void stack_builder_finish(struct stack_builder *builder)
{
	const struct sample_request *request = &builder->options->request;

	if (request->weight == WEIGHT_OFF_CPU && !builder->has_sums)
		off_cpu_finish(&builder->off_cpu, builder->diag);
	frame_reader_finish(&builder->frame_reader);
	build_without_deferred_chains(builder);
	build_from_repeats(builder);
	callchains_finish(&builder->callchains, builder->diag);
	resolver_finish(&builder->resolver);
	if (builder->unmerged_count)
		diag_warn(builder->diag,
			  "%" PRIu64 " samples lack their user frames: the deferred chain never came, or not "
			  "within " STRING_OF(DEFERRED_LIMIT_MIB) " MiB of waiting samples",
			  builder->unmerged_count);
	if (builder->has_spe && !builder->has_maps && !builder->meets_no_lines)
		diag_warn(builder->diag, "the SPE lines came without the maps that name their addresses; "
					 "write them with 'spedec --all', or give ccname the recording itself");
	if (builder->options->wants_branches && !builder->branch_count)
		diag_warn(builder->diag,
			  "the input holds no taken branches; record with 'perf record -b', or with Arm SPE");
	if (builder->empty_count)
		diag_warn(builder->diag, "%" PRIu64 " samples hold no address, and so have no frames",
			  builder->empty_count);
	if (builder->samples.unweighed_count)
		diag_warn(builder->diag,
			  "%" PRIu64 " samples are left out, as they have no %.*s that is a number of 0 or more",
			  builder->samples.unweighed_count, STR_ARGS(request->weight_key.wanted->key.name));
	tracepoints_free(&builder->samples.keys.tracepoints);
	threads_free(&builder->threads);
	deferred_free(&builder->deferred);
	free(builder->values.data);
	free(builder->names.data);
	free(builder->name.data);
	free(builder->named.items);
}
