#include "ftrace/spans/pairing.h"

#include <stdio.h>

#include "ftrace/catalog.h"
#include "ftrace/layouts/layouts.h"

#define SCHED (BIT(SPAN_WAIT) | BIT(SPAN_SLEEP))
#define OF_TASKS (SCHED | BIT(SPAN_SYSCALL) | BIT(SPAN_CALL) | BIT(SPAN_SLICE))

/* A name that ends in _ stands for all that begin so. */
static const struct rule {
	const char *event;
	uint64_t types;
	void (*take)(struct span_step *step);
	const char *shown;
} rules[] = {
	{ "sched_switch", SCHED, take_switch, "prev_state" },
	{ "sched_waking", SCHED, take_waking, NULL },
	{ "sched_wakeup", SCHED, take_waking, NULL },
	{ "sched_wakeup_new", SCHED, take_waking, NULL },
	{ "sched_process_fork", OF_TASKS, take_task_change, NULL },
	{ "sched_process_free", OF_TASKS, take_task_change, NULL },
	{ "task_newtask", OF_TASKS, take_task_change, NULL },
	{ "sys_enter_", BIT(SPAN_SYSCALL), take_syscall_entry, NULL },
	{ "sys_exit_", BIT(SPAN_SYSCALL), take_syscall_exit, NULL },
	{ "sys_enter", BIT(SPAN_SYSCALL), take_raw_syscall_entry, NULL },
	{ "sys_exit", BIT(SPAN_SYSCALL), take_raw_syscall_exit, NULL },
	{ "irq_handler_entry", BIT(SPAN_IRQ), take_irq_entry, NULL },
	{ "irq_handler_exit", BIT(SPAN_IRQ), take_irq_exit, NULL },
	{ "softirq_entry", BIT(SPAN_SOFTIRQ), take_softirq_entry, "action" },
	{ "softirq_exit", BIT(SPAN_SOFTIRQ), take_softirq_exit, NULL },
	{ "block_rq_issue", BIT(SPAN_BLOCK), take_block_issue, NULL },
	{ "block_rq_requeue", BIT(SPAN_BLOCK), take_block_requeue, NULL },
	{ "block_rq_complete", BIT(SPAN_BLOCK), take_block_completion, NULL },
	{ "funcgraph_entry", BIT(SPAN_CALL), take_call_entry, NULL },
	{ "fgraph_retaddr_entry", BIT(SPAN_CALL), take_call_entry, NULL },
	{ "funcgraph_exit", BIT(SPAN_CALL), take_call_exit, NULL },
	{ "print", BIT(SPAN_SLICE), take_marker, NULL },
	{ "bprint", BIT(SPAN_SLICE), take_marker, NULL },
	{ "bputs", BIT(SPAN_SLICE), take_marker, NULL },
	{ MARKER_WRITER, BIT(SPAN_SLICE), take_marker, NULL },
	{ "0", BIT(SPAN_SLICE), take_marker, NULL },
};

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

static const struct rule *rule_for(const struct event_type *type)
{
	for (const struct rule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
		if (str_ends(str_of(rule->event), "_") ? str_starts(type->name, rule->event) && syscall_name(type).len
						       : str_is(type->name, rule->event))
			return rule;
	return NULL;
}

static enum demand demand(void *context, struct event_type *type)
{
	struct span_pairing *p = context;
	const struct rule *rule = rule_for(type);
	struct span_role *role;

	/* --time may count from the first event. */
	if (!rule || !(rule->types & p->types))
		return p->filter->lines->awaits_start ? DEMAND_HEADER : DEMAND_NOTHING;
	catalog_prepare(type->catalog, type);
	role = arena_alloc(&p->arena, sizeof *role);
	role->take = rule->take;
	role->is_selected = event_filter_selects(p->filter, type);
	span_role_find_fields(role, type);
	if (rule->shown)
		role->shown = shown_field_of(type, str_of(rule->shown));
	table_put(&p->roles, (uintptr_t)type, role);
	return DEMAND_FIELDS;
}

/* NULL past the limit. */
static struct track_set *set_of(struct span_pairing *p, struct str instance)
{
	struct interned *entry = instance.len ? intern_find(&p->instances, instance) : NULL;

	if (!instance.len)
		return &p->main_set;
	if (!entry && p->other_sets.count == SPAN_INSTANCES_MAX) {
		diag_damage(p->tracks.diag, NO_OFFSET, "the instances are past the limit of %d", SPAN_INSTANCES_MAX);
		return NULL;
	}
	if (!entry) {
		entry = intern_add(&p->instances, instance);
		entry->value = *ARRAY_ADD(&p->other_sets) = arena_alloc(&p->arena, sizeof(struct track_set));
	}
	return entry->value;
}

static void take_event(void *context, const struct ftrace_event *event)
{
	struct span_pairing *p = context;
	const struct span_role *role = table_get(&p->roles, (uintptr_t)event->type);

	if (UNLIKELY(p->filter->lines->awaits_start) && event->time != NO_TIME)
		filter_set_start(p->filter->lines, event->time);
	if (!role || !(p->tracks.set = set_of(p, event->instance)))
		return;
	step_begin(&p->step, event, role);
	role->take(&p->step);
}

static void leave_out_all(struct span_pairing *p, int64_t cpu)
{
	track_set_leave_out(&p->tracks, &p->main_set, cpu);
	for (size_t i = 0; p->tracks.open_count && i < p->other_sets.count; i++)
		track_set_leave_out(&p->tracks, p->other_sets.items[i], cpu);
}

/* A task may have moved to that CPU, and a request may have ended there. */
static void take_loss(void *context, const struct event_loss *loss)
{
	struct span_pairing *p = context;
	const struct event_sink *next = p->next;
	struct track_set *set = loss->instance.data ? set_of(p, loss->instance) : NULL;

	if (set)
		track_set_leave_out(&p->tracks, set, loss->cpu);
	else
		leave_out_all(p, loss->cpu);
	next->take_loss(next->context, loss);
}

static void take_span(void *context, const struct record *span, bool is_selected)
{
	struct span_pairing *p = context;

	p->span_count++;
	if (event_filter_keeps_span(p->filter, span) && is_selected)
		sink_put(p->spans, span);
}

static void take_record(void *context, const struct record *r)
{
	struct span_pairing *p = context;
	uint64_t type = record_number(r, SPAN_TYPE, SPAN_TYPE_COUNT);

	/* Another trace begins, and what happened since the last is not known. */
	if (r->kind == &ftrace_sideband_kinds[KIND_TRACE] || r->kind == &perf_kinds[KIND_TRACING])
		leave_out_all(p, NO_ID);
	if (r->kind != &ftrace_kinds[KIND_SPAN])
		sink_put(&p->next->records, r);
	else if (type < SPAN_TYPE_COUNT && p->types >> type & 1)
		take_span(p, r, true);
}

const struct event_sink *span_pairing_start(struct span_pairing *pairing, unsigned types, struct event_filter *filter,
					    const struct sink *spans, const struct event_sink *next, struct diag *diag)
{
	*pairing = (struct span_pairing){ .types = types, .filter = filter, .spans = spans, .next = next };
	pairing->sink = (struct event_sink){ .context = pairing,
					     .demand = demand,
					     .take_event = take_event,
					     .take_loss = take_loss,
					     .take_text = NULL,
					     .records = { .take = take_record, .context = pairing } };
	tracks_init(&pairing->tracks, types, take_span, pairing, diag);
	pairing->step.tracks = &pairing->tracks;
	pairing->step.text = pairing->filter->text;
	return &pairing->sink;
}

static void warn(const struct span_pairing *p)
{
	char counts[SPAN_TYPE_COUNT * 2 * PUT_MAX], *end = counts;
	unsigned first = (unsigned)__builtin_ctz(p->types);
	uint64_t total = 0;

	for (size_t i = 0; i < SPAN_TYPE_COUNT; i++) {
		if (p->tracks.left_out[i])
			end += sprintf(end, "%s%s %" PRIu64, total ? ", " : "", span_type_words[i].text,
				       p->tracks.left_out[i]);
		total += p->tracks.left_out[i];
	}
	if (total)
		diag_warn(p->tracks.diag, "%" PRIu64 " %s left out, as %s seen or events were lost: %s", total,
			  total > 1 ? "spans are" : "span is", total > 1 ? "their ends were not" : "its end was not",
			  counts);
	if (!p->span_count && p->tracks.diag->status == STATUS_CLEAN)
		diag_warn(p->tracks.diag, "the input has no spans; those of the type %s need %s",
			  span_type_words[first].text, needs[first]);
}

void span_pairing_finish(struct span_pairing *pairing)
{
	track_set_leave_out(&pairing->tracks, &pairing->main_set, NO_ID);
	for (size_t i = 0; i < pairing->other_sets.count; i++)
		track_set_leave_out(&pairing->tracks, pairing->other_sets.items[i], NO_ID);
	warn(pairing);
	tracks_free(&pairing->tracks);
	free(pairing->step.unescaped.data);
	free(pairing->other_sets.items);
	intern_free(&pairing->instances);
	table_free(&pairing->roles);
	arena_free(&pairing->arena);
}
