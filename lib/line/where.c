#include "line/where.h"

#include "line/where/compare.h"

/* Ordered so that && is the least of its operands, and || the greatest. */
enum truth { IS_FALSE, IS_UNKNOWN, IS_TRUE };

/* A test is sound if it is so for one of the kinds that have its key, or if the key can be an event's field. */
static const char *problem_of(const struct where_node *test)
{
	const struct key_scope *scope = test->wanted->scope;
	const char *problem = NULL;

	FOR_EACH (in, scope->kinds, scope->kind_count) {
		const struct field *field = key_field_in(&test->wanted->key, in->kind);

		if (field ? !(problem = operand_for_field(test, field).problem)
			  : in->is_own && !in->is_extra && kind_has_arguments(in->kind))
			return NULL;
	}
	return problem;
}

struct where_error where_try(struct where *where, const char *text, struct key_set *keys, const struct key_scope *scope)
{
	struct where_error error = where_parse(&where->tree, text);

	where->text = text;
	for (size_t i = 0; !error.at && i < where->tree.tests.count; i++) {
		struct where_node *test = where->tree.tests.items[i];

		test->wanted = key_set_try(keys, scope, test->key_name);
		if (test->wanted->standing == KEY_IS_UNKNOWN)
			error.at = test->key_name.data;
		else if ((error.message = problem_of(test)))
			error.at = test->value_at;
	}
	return error;
}

void where_compile(struct where *where, const char *text, struct key_set *keys, const struct key_scope *scope)
{
	struct where_error error = where_try(where, text, keys, scope);

	if (error.at && !error.message)
		key_refuse(keys->keys.items[keys->keys.count - 1]);
	if (error.at)
		diag_usage("%s: %s, at character %td: %.*s HERE--> %s", scope->option, error.message,
			   error.at - text + 1, (int)(error.at - text), text, error.at);
}

NEVER_INLINE enum truth try_without_value(struct where *where, struct where_node *test, const struct record *r)
{
	const struct key *key = &test->wanted->key;
	struct cell name = { &plain_fields[TYPE_TEXT], { strlen(UNKNOWN_TASK_NAME), UNKNOWN_TASK_NAME } };

	if (r->kind->role == ROLE_STREAM)
		return IS_UNKNOWN;
	return key->source < SOURCE_COLUMN && r->kind->fields[key->source].meaning == MEANS_TASK_NAME &&
			       (test->op == WHERE_EQUAL || test->op == WHERE_PATTERN || test->op == WHERE_NAMED) &&
			       any_item_satisfies(test, &name, &where->scratch)
		       ? IS_TRUE
		       : IS_FALSE;
}

/* An absent column has a number past the range. */
static void make_range(struct where_node *test, const struct kind *kind)
{
	static const size_t offsets[COLUMN_COUNT] = { [COLUMN_TIME] = offsetof(struct record, time),
						      [COLUMN_CPU] = offsetof(struct record, cpu),
						      [COLUMN_PID] = offsetof(struct record, pid),
						      [COLUMN_TID] = offsetof(struct record, tid) };
	unsigned source = test->wanted->key.source;
	uint64_t value = test->operand.bits, first = 0;
	uint64_t last = source < SOURCE_COLUMN			? UINT64_MAX
			: source == SOURCE_COLUMN + COLUMN_TIME ? NO_TIME - 1
								: INT64_MAX;

	if (test->op == WHERE_UNEQUAL || source == SOURCE_EXTRA || kind->role == ROLE_STREAM || value > last ||
	    (test->op == WHERE_BELOW && !value) || (test->op == WHERE_ABOVE && value == last))
		return;
	if (test->op != WHERE_AT_MOST && test->op != WHERE_BELOW)
		first = value + (test->op == WHERE_ABOVE);
	if (test->op != WHERE_AT_LEAST && test->op != WHERE_ABOVE)
		last = value - (test->op == WHERE_BELOW);
	test->range = (struct range_test){ .kind = kind,
					   .first = first,
					   .span = last - first,
					   .fields = source < SOURCE_COLUMN ? BIT(source) : 0,
					   .offset = source < SOURCE_COLUMN ? offsetof(struct record, values) +
										      source * sizeof(struct value)
									    : offsets[source - SOURCE_COLUMN] };
}

static enum truth try_test(struct where *where, struct where_node *test, const struct record *r,
			   const struct where_lists *lists)
{
	struct key *key = &test->wanted->key;
	struct cell cell;
	bool is_present = key_read(key, r, &cell), holds;

	if (lists && key->source < SOURCE_COLUMN && lists->fields >> key->source & 1) {
		holds = lists->satisfy(lists->context, test, key->source, &where->scratch);
	} else if (!is_present ||
		   UNLIKELY(r->kind->role == ROLE_STREAM && key->source == SOURCE_COLUMN + COLUMN_TIME)) {
		return try_without_value(where, test, r);
	} else {
		holds = any_item_satisfies(test, &cell, &where->scratch);
		if (test->operand.has_bits)
			make_range(test, r->kind);
	}
	return holds != (test->op == WHERE_UNEQUAL) ? IS_TRUE : IS_FALSE;
}

static enum truth evaluate_operator(struct where *where, struct where_node *node, const struct record *r,
				    const struct where_lists *lists);

static inline enum truth evaluate(struct where *where, struct where_node *node, const struct record *r,
				  const struct where_lists *lists)
{
	if (node->range.kind != r->kind)
		return node->op < WHERE_NOT ? try_test(where, node, r, lists)
					    : evaluate_operator(where, node, r, lists);
	return range_holds(&node->range, r) ? IS_TRUE : IS_FALSE;
}

/* Two bounds of one key are one range. */
static void join_ranges(struct where_node *both)
{
	const struct range_test *a = &both->first->range, *b = &both->first->next->range;
	uint64_t first = u64_max(a->first, b->first), last = u64_min(a->first + a->span, b->first + b->span);

	if (a->kind == b->kind && a->offset == b->offset && first <= last) {
		both->range = *a;
		both->range.first = first;
		both->range.span = last - first;
	}
}

static enum truth evaluate_operator(struct where *where, struct where_node *node, const struct record *r,
				    const struct where_lists *lists)
{
	enum truth decisive = node->op == WHERE_AND ? IS_FALSE : IS_TRUE, truth = IS_TRUE - decisive;

	if (node->op == WHERE_NOT)
		return IS_TRUE - evaluate(where, node->first, r, lists);
	for (struct where_node *part = node->first; part && truth != decisive; part = part->next) {
		enum truth operand = evaluate(where, part, r, lists);

		truth = operand == IS_TRUE - decisive ? truth : operand;
	}
	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an AND has at least two operands. */
	if (node->op == WHERE_AND && node->first->range.kind == r->kind && !node->first->next->next)
		join_ranges(node);
	return truth;
}

bool where_evaluate(struct where *where, const struct record *record, const struct where_lists *lists)
{
	return evaluate(where, where->tree.root, record, lists) != IS_FALSE;
}

void where_finish(struct where *where, struct diag *diag)
{
	for (size_t i = 0; i < where->tree.tests.count; i++) {
		const struct where_node *test = where->tree.tests.items[i];

		if (test->met_number)
			diag_warn(diag, "%s: %.*s is a number, unlike '%s'; ftfmt has its text in a text_ key",
				  test->wanted->scope->option, STR_ARGS(test->key_name), test->text.data);
	}
	where_tree_free(&where->tree);
	free(where->scratch.data);
}
