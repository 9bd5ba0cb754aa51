#include "line/filter.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/parse.h"

void filter_init(struct filter *filter, struct key_set *keys, const struct kind_set *kinds, bool tests_sideband)
{
	const struct kind *kind;

	*filter = (struct filter){ .keys = keys,
				   .tests_sideband = tests_sideband,
				   .first_time = NO_TIME,
				   .expression.option = "where",
				   .scope = key_set_new_scope(keys, "--where", KEY_TESTED),
				   .shorthand_scope = key_set_new_scope(keys, "a filter", KEY_OF_SHORTHAND) };
	for (size_t i = 0; (kind = kind_set_at(kinds, i)); i++) {
		if (kind->role != ROLE_SIDEBAND || tests_sideband) {
			key_scope_add(filter->scope, kind, i < kinds->own.count);
			key_scope_add(filter->shorthand_scope, kind, false);
		}
	}
}

void expression_add(struct buffer *expression, const char *joiner, const char *format, ...)
{
	va_list arguments;
	char *room;

	buffer_add(expression, joiner, expression->len ? strlen(joiner) : 0);
	room = buffer_room(expression, 8 * PUT_MAX);
	va_start(arguments, format);
	expression->len += size_min((size_t)vsnprintf(room, 8 * PUT_MAX, format, arguments), 8 * PUT_MAX - 1);
	va_end(arguments);
}

void filter_add(struct filter *filter, const char *option, const char *given, const struct kind *kind,
		struct buffer expression)
{
	struct clause *clause = ARRAY_ADD(&filter->shorthands);

	*clause = (struct clause){ .option = option, .given = given, .kind = kind };
	where_compile(&clause->where, arena_copy(&filter->keys->arena, buffer_str(&expression)).data, filter->keys,
		      filter->shorthand_scope);
	free(expression.data);
}

static struct where_node *newest_test(const struct filter *filter, size_t index)
{
	return filter->shorthands.items[filter->shorthands.count - 1].where.tree.tests.items[index];
}

void filter_add_where(struct filter *filter, const char *given)
{
	filter->expression.given = given;
	if (given)
		where_compile(&filter->expression.where, given, filter->keys, filter->scope);
}

static _Noreturn void reject_backward(const char *option, const char *given)
{
	diag_usage("--%s %s ends before it begins", option, given);
}

void filter_add_time(struct filter *filter, const char *given)
{
	struct str rest = str_of(given ? given : ""), texts[] = { str_trim(str_split(&rest, ',')), str_trim(rest) };
	uint64_t times[] = { 0, NO_TIME - 1 };
	struct buffer expression = { 0 };
	bool is_relative[2];

	if (!given)
		return;
	for (size_t i = 0; i < 2; i++) {
		is_relative[i] = str_starts(texts[i], "+");
		if (!strchr(given, ',') || (texts[i].len && !parse_time(str_from(texts[i], is_relative[i]), &times[i])))
			diag_usage(
				"--time takes FROM,TO in seconds, either of which may be empty or count from the start, as in +1,+2.5; not '%s'",
				given);
		expression_add(&expression, " && ", "time %s %" PRIu64 ".%09" PRIu64,
			       i ? "<=" : ">=", times[i] / NS_PER_SECOND, times[i] % NS_PER_SECOND);
	}
	if (times[0] > times[1] && is_relative[0] == is_relative[1])
		reject_backward("time", given);
	filter_add(filter, "time", given, NULL, expression);
	for (size_t i = 0; i < 2; i++)
		filter->bounds[i] =
			(struct time_bound){ is_relative[i] ? newest_test(filter, i) : NULL, times[i], times[i] };
	filter->time_test = filter->shorthands.items[filter->shorthands.count - 1].where.tree.root;
	filter_forget_start(filter);
}

void filter_add_ids(struct filter *filter, enum column column, const char *given)
{
	const char *name = column_names[column];
	struct buffer expression = { 0 };

	if (!given)
		return;
	for (struct str list = str_of(given); list.len || !expression.len;) {
		struct str range = str_split(&list, ','), to = range, from = str_split(&to, '-');
		uint64_t first, last;

		if (!parse_unsigned(str_trim(from), &first) ||
		    !parse_unsigned(str_trim(from.len < range.len ? to : from), &last))
			diag_usage("--%s takes numbers and ranges such as 0,2-5, not '%s'", name, given);
		if (first > last)
			reject_backward(name, given);
		expression_add(&expression, " || ", "%s %s %" PRIu64, name, first == last ? "==" : ">=", first);
		if (first != last)
			expression_add(&expression, " && ", "%s <= %" PRIu64, name, last);
	}
	filter_add(filter, name, given, NULL, expression);
}

void filter_add_comms(struct filter *filter, const char *given)
{
	struct buffer expression = { 0 };

	name_filter_init(&filter->comms, "comm", given);
	if (!given)
		return;
	expression_add(&expression, "", "comm");
	filter_add(filter, "comm", given, NULL, expression);
	newest_test(filter, 0)->op = WHERE_NAMED;
	newest_test(filter, 0)->names = &filter->comms;
}

size_t option_take_word(const char *option, struct str *list, const struct word *words, size_t count)
{
	struct str name = str_trim(str_split(list, ','));
	size_t found = word_find(name, words, count);
	struct buffer known = { 0 };

	if (found < count)
		return found;
	for (size_t i = 0; i < count; i++) {
		buffer_add(&known, " ", words[i].len > 0);
		buffer_add(&known, words[i].text, words[i].len);
	}
	diag_usage("--%s has no '%.*s'; the names are:%.*s", option, STR_ARGS(name), (int)known.len, known.data);
}

void filter_add_words(struct filter *filter, const char *option, const char *given, const struct kind *kind,
		      unsigned field)
{
	const struct field *table = &kind->fields[field];
	struct buffer expression = { 0 };

	if (!given)
		return;
	for (struct str list = str_of(given); list.len || !expression.len;)
		expression_add(&expression, table->type == TYPE_FLAGS ? " && " : " || ", "%.*s == '%s'",
			       STR_ARGS(field_key(table)),
			       table->words[option_take_word(option, &list, table->words, table->word_count)].text);
	filter_add(filter, option, given, kind, expression);
}

void filter_set_start(struct filter *filter, uint64_t time)
{
	FOR_EACH (bound, filter->bounds, 2) {
		if (bound->test) {
			bound->time = bound->offset < NO_TIME - time ? time + bound->offset : NO_TIME - 1;
			bound->test->number = number_of(TYPE_TIME, bound->time);
			bound->test->operand.field = NULL;
			bound->test->range.kind = filter->time_test->range.kind = NULL;
		}
	}
	filter->awaits_start = false;
}

void filter_forget_start(struct filter *filter)
{
	filter->awaits_start = filter->bounds[0].test || filter->bounds[1].test;
}

static void note_miss(struct filter *filter, const struct record *r)
{
	if (r->time != NO_TIME && r->kind->role != ROLE_STREAM) {
		filter->first_time = u64_min(r->time, filter->first_time);
		filter->last_time = u64_max(r->time, filter->last_time);
	}
	filter->saw_pid |= r->pid >= 0;
	filter->saw_tid |= r->tid >= 0;
}

/* A clause is tried until it has matched, so that a warning blames only one that matches nothing by itself. */
bool filter_shorthands_hold(struct filter *filter, const struct record *r)
{
	bool keeps = true;

	if (UNLIKELY(filter->awaits_start) && r->time != NO_TIME && r->kind->role != ROLE_STREAM)
		filter_set_start(filter, r->time);
	for (size_t i = 0; i < filter->shorthands.count; i++) {
		struct clause *clause = &filter->shorthands.items[i];

		if ((clause->kind && clause->kind != r->kind) ||
		    (!keeps && clause->matched && !clause->where.tree.root->names))
			continue;
		if (where_holds(&clause->where, r, NULL)) {
			clause->matched = true;
			continue;
		}
		keeps = false;
		if (UNLIKELY(!clause->matched))
			note_miss(filter, r);
	}
	return keeps;
}

bool filter_is_settled(const struct filter *filter)
{
	FOR_EACH (clause, filter->shorthands.items, filter->shorthands.count)
		if (!clause->matched)
			return false;
	return (!filter->expression.given || filter->expression.matched) && name_filter_is_settled(&filter->comms);
}

bool filter_rules_out(struct filter *filter, const struct record *partial)
{
	FOR_EACH (clause, filter->shorthands.items, filter->shorthands.count)
		if (!clause->kind && !where_holds(&clause->where, partial, NULL))
			return true;
	return filter->expression.given && !where_holds(&filter->expression.where, partial, NULL);
}

static void warn_unmatched(const struct filter *filter, const struct clause *clause, struct diag *diag)
{
	char first[PUT_MAX], last[PUT_MAX];

	if (!strcmp(clause->option, "time") && filter->first_time != NO_TIME) {
		*put_time(first, filter->first_time) = *put_time(last, filter->last_time) = '\0';
		diag_warn(diag,
			  "--time %s matched nothing: the data runs from %s to %s, and +FROM,+TO count from its start",
			  clause->given, first, last);
	} else if (!strcmp(clause->option, "pid") && !filter->saw_pid && filter->saw_tid) {
		diag_warn(diag, "--pid %s matched nothing: the input knows threads but not their processes; use --tid",
			  clause->given);
	} else if (!clause->where.tree.root->names) {
		diag_warn(diag, "--%s %s matched nothing", clause->option, clause->given);
	}
}

void filter_warn(struct filter *filter, struct diag *diag)
{
	for (size_t i = 0; i < filter->shorthands.count; i++) {
		if (!filter->shorthands.items[i].matched)
			warn_unmatched(filter, &filter->shorthands.items[i], diag);
		filter->shorthands.items[i].matched = false;
	}
	if (filter->expression.given && !filter->expression.matched)
		diag_warn(diag, "--where '%s' matched nothing", filter->expression.given);
	filter->expression.matched = false;
	filter->first_time = NO_TIME;
	filter->last_time = 0;
}

void filter_finish(struct filter *filter, struct diag *diag)
{
	name_filter_finish(&filter->comms, diag);
	filter_warn(filter, diag);
	for (size_t i = 0; i < filter->shorthands.count; i++)
		where_finish(&filter->shorthands.items[i].where, diag);
	free(filter->shorthands.items);
	where_finish(&filter->expression.where, diag);
}
