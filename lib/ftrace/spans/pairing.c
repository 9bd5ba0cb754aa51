#include "ftrace/spans/pairing.h"

#include <stdio.h>

#include "ftrace/spans/syscall_names.h"
#include "ftrace/spans/types/types.h"
#include "ftrace/text/types.h"
#include "perf/wire.h"

#define RELEASE_BATCH 16
#define QUEUE_MIB 8

/* What to record, for the warning that there are no spans. */
static const char *const needs[SPAN_TYPE_COUNT] = {
	[SPAN_WAIT] = "sched_switch and sched_waking",
	[SPAN_SLEEP] = "sched_switch and sched_waking",
	[SPAN_SYSCALL] = "the entries and exits of syscalls or raw_syscalls",
	[SPAN_IRQ] = "irq_handler_entry and irq_handler_exit",
	[SPAN_SOFTIRQ] = "softirq_entry and softirq_exit",
	[SPAN_BLOCK] = "block_rq_issue and block_rq_complete",
	[SPAN_CALL] = "the function_graph tracer",
	[SPAN_SLICE] = "the markers of atrace",
	[SPAN_RUN] = "sched_switch",
	[SPAN_LOCK] = "contention_begin and contention_end",
	[SPAN_PAIR] = "the two events of --pair, with equal keys",
};

unsigned span_types_of(const char *list)
{
	struct str rest = str_of(list);
	unsigned types = 0;

	do {
		struct str ahead = rest;

		if (str_is(str_trim(str_split(&ahead, ',')), "all")) {
			types = BIT(SPAN_TYPE_COUNT) - 1;
			rest = ahead;
		} else {
			types |= 1U << option_take_word("spans", &rest, span_type_words, SPAN_TYPE_COUNT);
		}
	} while (rest.len);
	return types;
}

/* Every event shows that its CPU has lost nothing so far. */
static enum demand demand(void *context, struct event_type *type)
{
	struct span_pairing *p = context;
	const struct span_rule *rule = span_rule_for(type);
	struct span_role *role = arena_alloc(&p->arena, sizeof *role);

	type->span_role = role;
	role->name = hash_bytes(type->name);
	role->take = rule && rule->types & p->tracks.types ? rule->take : NULL;
	role->pairs = pairs_bind(&p->pairs, type);
	/* The switches tell which tasks the recording follows. */
	if (role->pairs && rule && rule->take == take_switch)
		role->take = take_switch;
	if (!role->take && !role->pairs)
		return DEMAND_HEADER;
	catalog_prepare(type->catalog, type);
	role->is_selected = event_filter_selects(p->ended.filter, type);
	for (size_t i = 0; i < SPAN_FIELD_COUNT; i++)
		role->fields[i] = (int16_t)format_find_field(&type->format, word_str(&span_field_names[i]));
	if (rule && rule->shown) {
		role->shown = shown_field_of(type, str_of(rule->shown));
		role->shown_index = format_find_field(&type->format, role->shown.name);
	}
	if (rule && rule->types == BIT(SPAN_SYSCALL))
		role->calls = p->calls ? p->calls : syscall_table_of(type->catalog->arch);
	return DEMAND_FIELDS;
}

static bool is_in_doubt(const struct span_pairing *p, const struct span_domain *domain)
{
	return (domain->guess && p->domains.verdict == FILES_MAY_BE_ONE) || coverage_doubts_tasks(&domain->coverage);
}

static void release_settled(struct span_pairing *p)
{
	uint64_t settled = p->ended.position, work = 0;

	FOR_EACH (domain, p->domains.all.items, p->domains.all.count) {
		if (!domain_is_void(&p->domains, *domain))
			settled = is_in_doubt(p, *domain)
					  ? 0
					  : u64_min(settled, coverage_settled(&(*domain)->coverage, p->ended.position,
									      p->cpu_count));
		work += (*domain)->coverage.views.count;
	}
	ended_release(&p->ended, settled);
	p->next_release = p->ended.position + RELEASE_BATCH + work;
}

/* A live source that has nothing to give has told of all its losses up to a moment ago. */
static void release_in_pause(void *context)
{
	struct span_pairing *p = context;

	/* A saved trace has said that some CPU begins late. */
	if (p->domains.late_starters.table.count)
		return;
	if (p->position_at_pause > p->ended.released && p->domains.verdict == FILES_MAY_BE_ONE)
		p->domains.verdict = FILES_ARE_ONE;
	ended_release(&p->ended, p->position_at_pause);
	p->position_at_pause = p->ended.position;
}

/* A task may have moved to that CPU, and a request may have ended there. */
static void note_gap(struct span_pairing *p, struct span_domain *domain, int64_t cpu)
{
	struct coverage *coverage = &domain->coverage;
	struct cpu_view *view = coverage_cpu(coverage, cpu);
	uint64_t from = view->heard_at > coverage->gapless_at ? view->heard_at : coverage->gapless_at;

	if (cpu != NO_ID && from < p->ended.released && p->domains.all.count == 1)
		p->written_too_soon += p->ended.released - from;
	/* A loss that names no CPU has no known extent. */
	if (cpu == NO_ID) {
		FOR_EACH (other, coverage->views.items, coverage->views.count)
			(*other)->running = NO_ID;
		view->heard_at = p->ended.position;
	}
	coverage_note_gap(coverage, view, p->ended.position);
	p->tracks.domain = domain;
	tracks_leave_out(&p->tracks, cpu);
}

NEVER_INLINE void hear_first_event(struct span_pairing *p, struct span_domain *domain, struct cpu_view *view,
				   const struct ftrace_event *event)
{
	view->is_heard = true;
	view->first_task = event->tid;
	view->first_time = event->time;
	domain->coverage.heard_count++;
	if (domains_start_late(&p->domains, p->tracks.origin))
		note_gap(p, domain, event->cpu);
}

/* The event has a rule or a pair. */
NEVER_INLINE void take_step(struct span_pairing *p, struct span_domain *domain, struct cpu_view *view,
			    const struct ftrace_event *event)
{
	const struct span_role *role = event->type->span_role;
	const struct coverage *coverage = &domain->coverage;
	struct tracks *tracks = &p->tracks;
	struct span_step *step = &p->step;

	step->event = tracks->event = event;
	step->role = role;
	step->is_repeated = false;
	step->pairs.count = 0;
	if (event->type->is_formatless && (role->pairs || !(event->type->traits & TRAIT_MESSAGE)))
		formatless_pairs(event, &step->pairs);
	tracks->is_selected = role->is_selected;
	tracks->domain = domain;
	tracks->cpu = view;
	tracks->is_settled = coverage->is_gapless && !is_in_doubt(p, domain) &&
			     (coverage->switch_count || role->take != take_switch);
	if (role->take)
		role->take(step);
	if (role->pairs && !step->is_repeated)
		pairs_take(step);
}

ALWAYS_INLINE void pair_in(struct span_pairing *p, struct span_domain *domain, const struct ftrace_event *event)
{
	struct coverage *coverage = &domain->coverage;
	struct cpu_view *view = coverage_cpu(coverage, event->cpu);

	if (UNLIKELY(!view->is_heard))
		hear_first_event(p, domain, view, event);
	if (UNLIKELY(view->wait_without_pid) && event->tid == view->running) {
		ended_set_pid(&p->ended, view->wait_without_pid - 1, event->tgid);
		view->wait_without_pid = 0;
	}
	if (event->time != NO_TIME) {
		domain->first_time = u64_min(domain->first_time, event->time);
		domain->last_time = event->time;
	}
	domain->has_pids |= event->tgid > 0;
	/* One file's reader cannot vouch for another's. */
	coverage->is_gapless = event->is_gapless && domain->guess != DOMAIN_OF_ALL_FILES;
	if (event->type->span_role->take || event->type->span_role->pairs)
		take_step(p, domain, view, event);
	view->heard_at = p->ended.position;
	if (coverage->is_gapless)
		coverage->gapless_at = p->ended.position;
}

/* For an event of one of several files. */
NEVER_INLINE void pair_in_both(struct span_pairing *p, const struct span_origin *origin,
			       const struct ftrace_event *event)
{
	if (p->domains.verdict == FILES_MAY_BE_ONE)
		domains_note_claim(&p->domains, origin, event->type->span_role->name, event->cpu);
	if (!domain_is_void(&p->domains, origin->own))
		pair_in(p, origin->own, event);
	if (!domain_is_void(&p->domains, origin->shared))
		pair_in(p, origin->shared, event);
}

static void take_event(void *context, const struct ftrace_event *event)
{
	struct span_pairing *p = context;
	const struct span_origin *origin = p->tracks.origin = domains_origin(&p->domains, event, p->diag);

	if (UNLIKELY(p->ended.filter->lines->awaits_start) && event->time != NO_TIME)
		filter_set_start(p->ended.filter->lines, event->time);
	if (UNLIKELY(!origin))
		return;
	if (UNLIKELY(origin->shared))
		pair_in_both(p, origin, event);
	else
		pair_in(p, origin->own, event);
	if (UNLIKELY(p->tracks.open_bytes > OPEN_SPANS_MIB * MIB))
		tracks_trim(&p->tracks, &p->domains);
	if (p->ended.position > p->ended.released && p->ended.position >= p->next_release)
		release_settled(p);
}

static void take_loss(void *context, const struct event_loss *loss)
{
	struct span_pairing *p = context;

	/* The header of the kernel's text tells only that some CPUs have lost their first events. */
	if (loss->cpu == NO_ID)
		intern_add(&p->domains.late_starters, loss->instance.data ? loss->instance : str_of(""));
	FOR_EACH (domain, p->domains.all.items, p->domains.all.count)
		if (domains_share_loss(&p->domains, *domain, loss->instance))
			note_gap(p, *domain, loss->cpu);
	p->next->take_loss(p->next->context, loss);
}

/* What happened since the last dump is not known. */
static void begin_dump(struct span_pairing *p)
{
	FOR_EACH (domain, p->domains.all.items, p->domains.all.count) {
		p->tracks.domain = *domain;
		tracks_leave_out(&p->tracks, NO_ID);
		coverage_restart(&(*domain)->coverage, p->ended.position);
	}
}

static void note_cpu_count(struct span_pairing *p, uint64_t count)
{
	p->cpu_count = count > p->cpu_count ? count : p->cpu_count;
}

static void take_record(void *context, const struct record *r)
{
	struct span_pairing *p = context;
	uint64_t type = record_number(r, SPAN_TYPE, SPAN_TYPE_COUNT);

	if (r->kind == &ftrace_sideband_kinds[KIND_TRACE] || r->kind == &perf_kinds[KIND_TRACING])
		begin_dump(p);
	if (r->kind == &ftrace_sideband_kinds[KIND_TRACE])
		note_cpu_count(p, record_number(r, TRACE_CPUS, 0));
	if (r->kind == &perf_kinds[KIND_FEATURE] && record_number(r, FEATURE_NAME, 0) == FEAT_NRCPUS)
		note_cpu_count(p, record_number(r, FEATURE_ONLINE, 0));
	if (r->kind == &ftrace_sideband_kinds[KIND_RECORDING])
		intern_add(&p->domains.files, record_str(r, RECORDING_NAME));
	if (r->kind != &ftrace_kinds[KIND_SPAN])
		sink_put(&p->next->records, r);
	else if (type < SPAN_TYPE_COUNT && p->tracks.types >> type & 1)
		ended_pass(&p->ended, r);
}

const struct event_sink *span_pairing_start(struct span_pairing *p, struct span_options options, struct tool *tool,
					    struct event_filter *filter, const struct event_sink *next)
{
	const struct kind *kind = &ftrace_kinds[KIND_SPAN];
	bool shows_stacks = options.shows_stacks || tool_wants_in_output(tool, kind) & SPAN_STACK_FIELDS;

	*p = (struct span_pairing){
		.next = next,
		.sink = { .context = p,
			  .demand = demand,
			  .take_event = take_event,
			  .take_loss = take_loss,
			  .records = { .take = take_record, .context = p } },
		.diag = &tool->diag,
		.calls = options.arch ? syscall_table_of(str_of(options.arch)) : NULL,
		.ended = { .domains = &p->domains,
			   .filter = filter,
			   .values = &p->values,
			   .sink = &tool->kept,
			   .shows_stacks = shows_stacks,
			   .shows_values = tool->grouping || tool->selection.chosen.count,
			   .queue = { .diag = &tool->diag, .memory_limit = QUEUE_MIB * MIB } },
		.tracks = { .types = options.types,
			    .keeps_open = options.keeps_open,
			    .keeps_stacks = shows_stacks || tool_wants(tool, kind) & SPAN_STACK_FIELDS,
			    .keeps_paths = tool_wants(tool, kind) & BIT(SPAN_PATH),
			    .ended = &p->ended,
			    .values = &p->values },
		.step = { .tracks = &p->tracks, .text = filter->text },
	};
	if (options.arch && !p->calls)
		diag_usage("--arch takes " SYSCALL_MACHINES ", not '%s'", options.arch);
	event_values_init(&p->values, &tool->keys, filter->text);
	if (!options.is_summed)
		input_on_pause(release_in_pause, p);
	return &p->sink;
}

static void warn_of_left_out(const struct span_pairing *p)
{
	uint64_t by_type[SPAN_TYPE_COUNT] = { 0 }, total = 0, passing = 0, past_limit = 0;
	char counts[SPAN_TYPE_COUNT * 2 * PUT_MAX], *end = counts;

	FOR_EACH (domain, p->domains.all.items, p->domains.all.count) {
		if (domain_is_void(&p->domains, *domain))
			continue;
		for (size_t i = 0; i < SPAN_TYPE_COUNT; i++)
			by_type[i] += (*domain)->left_out[i];
		passing += (*domain)->passing_count;
		past_limit += (*domain)->past_limit_count;
	}
	for (size_t i = 0; i < SPAN_TYPE_COUNT; total += by_type[i++])
		if (by_type[i])
			end += sprintf(end, "%s%s %" PRIu64, total ? ", " : "", span_type_words[i].text, by_type[i]);
	if (total)
		diag_warn(p->diag, "%" PRIu64 " %s left out, as %s seen or events were lost: %s", total,
			  total > 1 ? "spans are" : "span is", total > 1 ? "their ends were not" : "its end was not",
			  counts);
	if (passing)
		diag_warn(
			p->diag,
			"the recording follows only some tasks or CPUs, so spans of the tasks that it saw in passing are left out: %" PRIu64,
			passing);
	if (past_limit)
		diag_warn(
			p->diag,
			"the oldest spans that had not ended are left out, past the limit of %d MiB or %d within one another: %" PRIu64,
			OPEN_SPANS_MIB, TRACK_LENGTH_LIMIT, past_limit);
	if (p->written_too_soon)
		diag_warn(p->diag,
			  "a loss reaches back to spans that were written already; up to %" PRIu64 " may be false",
			  p->written_too_soon);
}

static void warn_of_input(const struct span_pairing *p)
{
	unsigned first = (unsigned)__builtin_ctz(p->tracks.types);
	const struct span_origin *origin = p->domains.last;

	if (origin && origin->clock.len)
		diag_warn(p->diag, "the clock %s does not count time, so durations are in its ticks%s",
			  origin->clock.data,
			  origin->has_coarse_clock
				  ? "; it is too coarse to order the CPUs, so spans from one to another are left out"
				  : "");
	if (p->step.has_unnamed_calls)
		diag_warn(
			p->diag,
			"system calls have numbers, as the input tells no machine whose names are known; --arch takes " SYSCALL_MACHINES);
	if (!p->ended.true_count && p->diag->status == STATUS_CLEAN)
		diag_warn(p->diag, "the input has no spans; those of the type %s need %s", span_type_words[first].text,
			  needs[first]);
}

void span_pairing_finish(struct span_pairing *p)
{
	input_on_pause(NULL, NULL);
	if (p->domains.verdict == FILES_MAY_BE_ONE)
		p->domains.verdict = FILES_ARE_ONE;
	ended_release(&p->ended, UINT64_MAX);
	FOR_EACH (domain, p->domains.all.items, p->domains.all.count) {
		p->tracks.domain = *domain;
		tracks_end_domain(&p->tracks);
	}
	ended_release(&p->ended, UINT64_MAX);
	warn_of_left_out(p);
	pairs_finish(&p->pairs, p->diag);
	warn_of_input(p);
	ended_free(&p->ended);
	event_values_free(&p->values, p->diag);
	domains_free(&p->domains);
	free(p->step.unescaped.data);
	tracks_free(&p->tracks);
	arena_free(&p->arena);
}
