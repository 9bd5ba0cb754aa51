#include "ftrace/output/filter.h"

#include "ftrace/catalog.h"
#include "ftrace/layouts/layouts.h"
#include "ftrace/text/types.h"

/* The note of a stack's owner. */
enum { OWNER_DROPPED = 1, OWNER_KEPT };

/* `label` is what the text calls the event, or empty. */
static enum name_verdict match_event(struct event_filter *filter, const struct event_type *type, struct str label)
{
	size_t len = type->system.len + 1 + type->name.len;
	char *with_colon = buffer_room(&filter->names, 2 * len), *with_slash = with_colon + len;
	const struct str names[] = { type->name, { with_colon, len }, { with_slash, len }, label };

	put_bytes(PUT_LITERAL(put_bytes(with_colon, type->system.data, type->system.len), ":"), type->name.data,
		  type->name.len);
	memcpy(with_slash, with_colon, len);
	with_slash[type->system.len] = '/';
	return name_filter_match(&filter->events, names, COUNT_OF(names) - !label.len);
}

/* The text calls a message after the function that wrote it. That takes symbols, so other events' names are spared. */
static bool selects_by_writer(const struct event_filter *filter, struct event_type *type)
{
	bool may_name_writer = false;

	for (size_t i = 0; str_is(type->system, "ftrace") && i < filter->events.patterns.count; i++) {
		const char *pattern = filter->events.patterns.items[i].text;

		may_name_writer |=
			!strcmp(pattern, MARKER_WRITER) ||
			!(strpbrk(pattern, ":/") || catalog_find(type->catalog, str_of(""), str_of(pattern)));
	}
	if (may_name_writer)
		catalog_prepare(type->catalog, type);
	return may_name_writer && type->traits & TRAIT_MESSAGE;
}

static struct str writer_of(const struct ftrace_event *event)
{
	const struct traced_symbol *symbol;
	struct str body;

	if (event->type->is_text) {
		body = formatless_body(event);
		body = str_split(&body, ':');
		return str_split(&body, '+');
	}
	symbol = traced_kernel_find_symbol(event->type->kernel, event_number(event, "ip", 0));
	return symbol ? symbol->name : str_of(str_is(event->type->name, "print") ? MARKER_WRITER : "");
}

static enum name_verdict match_type(struct event_filter *filter, const struct event_type *type)
{
	struct buffer label = { 0 };
	enum name_verdict verdict;

	layout_add_label(type, &label);
	verdict = match_event(filter, type, buffer_str(&label));
	free(label.data);
	return verdict;
}

static enum selection_rule rule_for(struct event_filter *filter, struct event_type *type)
{
	enum name_verdict verdict;

	if (selects_by_writer(filter, type))
		return SELECT_BY_WRITER;
	verdict = match_type(filter, type);
	if (type->stack_kind && filter->stacks_follow && verdict == NAME_UNMATCHED)
		return SELECT_WITH_OWNER;
	return name_filter_keeps_verdict(&filter->events, verdict) ? SELECT_ALL : SELECT_NONE;
}

bool event_filter_selects(struct event_filter *filter, const struct event_type *type)
{
	return name_filter_keeps_verdict(&filter->events, str_is(type->name, "print")
								  ? match_event(filter, type, str_of(MARKER_WRITER))
								  : match_type(filter, type));
}

/* Before the first stack, nothing tells whether any will come. */
static bool may_own_stacks(const struct event_filter *filter, const struct event_type *type)
{
	return filter->stacks_follow && !type->catalog->tells_skipped &&
	       (type->is_text || catalog_find(type->catalog, str_of("ftrace"), str_of("kernel_stack")) ||
		catalog_find(type->catalog, str_of("ftrace"), str_of("user_stack")));
}

static void note_shadowed(struct event_filter *filter, const struct event_type *type)
{
	const struct where_tree *tree = &filter->lines->expression.where.tree;

	for (size_t i = 0; i < tree->tests.count; i++) {
		const struct key *key = &tree->tests.items[i]->wanted->key;

		if (key_field_in(key, &ftrace_kinds[KIND_EVENT]) && format_find_field(&type->format, key->name) >= 0)
			filter->shadowed = key->name;
	}
}

/* The other filters also see the events that --event drops: a warning blames only one that by itself matches none. */
static enum demand demand(void *context, struct event_type *type)
{
	struct event_filter *filter = context;
	enum demand next = DEMAND_NOTHING;

	type->selection = rule_for(filter, type);
	if (type->selection != SELECT_NONE)
		next = filter->next->demand(filter->next->context, type);
	if (next == DEMAND_NOTHING) {
		type->selection = SELECT_NONE;
		/* A stack that is skipped would seem to be the event of the next one. */
		return type->stack_kind || event_filter_tests_headers(filter) || may_own_stacks(filter, type)
			       ? DEMAND_HEADER
			       : DEMAND_NOTHING;
	}
	if (filter->lines->expression.given && record_maker_needs_fields(&filter->tested, type))
		next = DEMAND_FIELDS;
	note_shadowed(filter, type);
	return type->selection == SELECT_BY_WRITER ? DEMAND_FIELDS : next;
}

/* The buffer of one of several files goes by the name of that file, by its own, and by both. */
static bool keeps_instance(struct event_filter *filter, struct str instance)
{
	const char *colon = filter->instances.text && instance.len ? memrchr(instance.data, ':', instance.len) : NULL;
	struct str names[3] = { instance.len ? instance : str_of(MAIN_INSTANCE) };

	if (colon) {
		names[1] = str_between(instance.data, colon);
		names[2] = str_from(instance, names[1].len + 1);
	}
	return !filter->instances.text || name_filter_keeps_any(&filter->instances, names, colon ? COUNT_OF(names) : 1);
}

NEVER_INLINE void check_text_fields(struct event_filter *filter, const struct ftrace_event *event)
{
	struct pairs pairs;

	table_put(&filter->checked_types, (uintptr_t)event->type, filter);
	if (!event_is_named_outright(filter->event_keys, str_of(""), event->type->name))
		return;
	formatless_pairs(event, &pairs);
	for (size_t i = 0; i < pairs.count; i++)
		event_keys_refuse_clash(filter->event_keys, event->type->name, pairs.items[i].key);
}

static bool passes_others(struct event_filter *filter, const struct ftrace_event *event, bool is_selected)
{
	bool keeps = keeps_instance(filter, event->instance) && is_selected;
	struct record r;

	if (!is_selected || !filter->lines->expression.given) {
		record_of_header(event, &r);
		return filter_shorthands_hold(filter->lines, &r) && keeps;
	}
	if (event->type->is_formatless && !table_get(&filter->checked_types, (uintptr_t)event->type))
		check_text_fields(filter, event);
	record_of_event(&filter->tested, event, &r);
	return filter_keeps(filter->lines, &r) && keeps;
}

static bool keeps_event(struct event_filter *filter, const struct ftrace_event *event)
{
	enum selection_rule rule = event->type->selection;
	bool is_selected = rule == SELECT_ALL;

	if (UNLIKELY(rule == SELECT_WITH_OWNER)) {
		uint64_t owner = event->follows_skipped ? OWNER_DROPPED : stack_owners_find(&filter->owners, event);

		if (owner)
			return owner == OWNER_KEPT;
		is_selected = name_filter_keeps_verdict(&filter->events, NAME_UNMATCHED);
	} else if (UNLIKELY(rule == SELECT_BY_WRITER)) {
		is_selected =
			name_filter_keeps_verdict(&filter->events, match_event(filter, event->type, writer_of(event)));
	}
	return event_filter_tests_headers(filter) ? passes_others(filter, event, is_selected) : is_selected;
}

/* Until then, the events that will be dropped are still decoded, so that each warning is true. */
static bool is_settled(struct event_filter *filter)
{
	return filter->is_settled = filter->is_settled ||
				    (filter_is_settled(filter->lines) && name_filter_is_settled(&filter->events) &&
				     name_filter_is_settled(&filter->instances));
}

static bool rules_out_cpu(void *context, int64_t cpu)
{
	struct event_filter *filter = context;
	struct record r;

	record_start(&r, &filter->partial_kind);
	r.cpu = cpu;
	return is_settled(filter) && filter_rules_out(filter->lines, &r);
}

static void review_demand(struct event_filter *filter, struct event_type *type)
{
	struct record r;

	record_start(&r, &filter->partial_kind);
	record_set_str(&r, EVENT_EVENT, type->name);
	if (type->system.len && !type->is_text)
		record_set_str(&r, EVENT_SYSTEM, type->system);
	type->is_reviewed = true;
	if (!type->stack_kind && !type->is_formatless && !may_own_stacks(filter, type) &&
	    (type->selection == SELECT_NONE || filter_rules_out(filter->lines, &r)))
		type->demand = DEMAND_NOTHING;
}

static void take_event(void *context, const struct ftrace_event *event)
{
	struct event_filter *filter = context;
	bool keeps = keeps_event(filter, event);

	if (filter->stacks_follow && !event->type->stack_kind)
		stack_owners_note(&filter->owners, event, keeps ? OWNER_KEPT : OWNER_DROPPED);
	if (keeps)
		filter->next->take_event(filter->next->context, event);
	else if (!event->type->is_reviewed && filter->is_first && is_settled(filter))
		review_demand(filter, event->type);
}

bool event_filter_keeps_span(struct event_filter *filter, const struct record *span)
{
	bool keeps = filter_keeps(filter->lines, span);

	return keeps_instance(filter, record_str(span, SPAN_INSTANCE)) && keeps;
}

static void take_loss(void *context, const struct event_loss *loss)
{
	struct event_filter *filter = context;

	if (!loss->instance.data || keeps_instance(filter, loss->instance))
		filter->next->take_loss(filter->next->context, loss);
}

static void take_text(void *context, struct str text)
{
	const struct event_filter *filter = context;

	filter->next->take_text(filter->next->context, text);
}

void event_filter_init(struct event_filter *filter, struct tool *tool, const char *events, const char *instances,
		       struct text_printer *text, bool stacks_follow)
{
	*filter = (struct event_filter){
		.lines = &tool->filter, .event_keys = &tool->event_keys, .text = text, .stacks_follow = stacks_follow
	};
	filter->partial_kind = ftrace_kinds[KIND_EVENT];
	filter->partial_kind.role = ROLE_STREAM;
	name_filter_init_events(&filter->events, events);
	name_filter_init(&filter->instances, "instance", instances);
	filter->tested =
		(struct record_maker){ .text = text,
				       .keys = &tool->keys,
				       .uses = KEY_TESTED,
				       .wanted = key_set_fields(&tool->keys, &ftrace_kinds[KIND_EVENT], KEY_TESTED) };
}

const struct event_sink *event_filter_start(struct event_filter *filter, const struct event_sink *next, bool is_first)
{
	filter->next = next;
	filter->is_first = is_first;
	filter->sink = (struct event_sink){ .context = filter,
					    .demand = demand,
					    .rules_out_cpu = rules_out_cpu,
					    .take_event = take_event,
					    .take_loss = take_loss,
					    .take_text = next->take_text ? take_text : NULL,
					    .records = next->records };
	return filter->events.text || event_filter_tests_headers(filter) ? &filter->sink : next;
}

void event_filter_finish(struct event_filter *filter, struct diag *diag)
{
	name_filter_finish(&filter->events, diag);
	name_filter_finish(&filter->instances, diag);
	if (filter->shadowed.len && !filter->lines->expression.matched)
		diag_warn(diag, "--where: %.*s is that of the line; the event's field is arg_%.*s",
			  STR_ARGS(filter->shadowed), STR_ARGS(filter->shadowed));
	table_free(&filter->checked_types);
	record_maker_free(&filter->tested);
	stack_owners_free(&filter->owners);
	free(filter->names.data);
}
