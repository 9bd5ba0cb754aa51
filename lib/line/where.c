#include "line/where.h"

#include "line/where/compare.h"

/* Where a key's value comes from: an index into the kind's table, or one of these. */
enum { SOURCE_COLUMN = FIELDS_MAX, SOURCE_EXTRA = SOURCE_COLUMN + COLUMN_COUNT };

struct binding {
	unsigned source;
	const struct field *field;
	struct operand operand;
	const char *problem; /* so the test never holds for this kind */
	bool may_be_argument;
};

struct where_plan {
	const struct kind *kind;
	struct binding bindings[];
};

struct test_state {
	bool was_missed, has_key, met_number;
};

/* Ordered so that && is the least of its operands, and || the greatest. */
enum truth { IS_FALSE, IS_UNKNOWN, IS_TRUE };

static const struct field column_fields[COLUMN_COUNT] = {
	[COLUMN_KIND] = { .type = TYPE_TEXT },	  [COLUMN_TIME] = { .type = TYPE_TIME },
	[COLUMN_CPU] = { .type = TYPE_UNSIGNED }, [COLUMN_PID] = { .type = TYPE_UNSIGNED },
	[COLUMN_TID] = { .type = TYPE_UNSIGNED },
};

static struct binding bind(const struct where_node *test, const struct kind *kind)
{
	enum column column = column_named(test->key);
	int field = kind_find_field(kind, test->key);
	struct binding binding = { .source = field >= 0 ? (unsigned)field : SOURCE_COLUMN + column };

	if (binding.source == SOURCE_EXTRA) {
		/* Its type comes with each record. Quotes make digits text. */
		binding.operand = (struct operand){ test->is_number && !test->is_quoted && test->op != WHERE_PATTERN,
						    test->number };
		binding.may_be_argument = kind_has_arguments(kind);
		return binding;
	}
	binding.field = field >= 0 ? &kind->fields[field] : &column_fields[column];
	binding.problem = operand_for_field(test, binding.field, &binding.operand);
	return binding;
}

static struct where_plan *plan_for(struct where *where, const struct kind *kind)
{
	struct where_plan *plan = table_get(&where->plans, (uintptr_t)kind);
	size_t count = where->tree.tests.count;

	if (plan)
		return plan;
	plan = arena_alloc(&where->tree.arena, sizeof *plan + count * sizeof *plan->bindings);
	plan->kind = kind;
	for (size_t i = 0; i < count; i++)
		plan->bindings[i] = bind(where->tree.tests.items[i], kind);
	table_put(&where->plans, (uintptr_t)kind, plan);
	return plan;
}

/* A test is sound if it is so for one of the kinds that have its key. */
static struct where_error check_test(struct where *where, const struct where_node *test, const struct kind_set *kinds)
{
	struct where_error error = { test->key.data, "no such key" };
	struct hint hint = { .wrong = test->key };
	const struct kind *kind;

	for (size_t i = 0; i < COLUMN_COUNT; i++)
		hint_offer(&hint, str_of(column_names[i]));
	for (size_t i = 0; (kind = kind_set_at(kinds, i)); i++) {
		struct binding binding = bind(test, kind);

		if (kind->role == ROLE_SIDEBAND)
			continue;
		for (size_t field = 0; field < kind->field_count; field++)
			hint_offer(&hint, field_key(&kind->fields[field]));
		where->states[test->index].has_key |= binding.source != SOURCE_EXTRA;
		if (binding.problem)
			error = (struct where_error){ test->value_at, binding.problem };
		else if (binding.source != SOURCE_EXTRA ||
			 (error.at == test->key.data &&
			  ((binding.may_be_argument && i < kinds->own.count) || kind_allows_key(kind, test->key))))
			return (struct where_error){ 0 };
	}
	if (error.at == test->key.data)
		where->hint = hint;
	return error;
}

struct where_error where_compile(struct where *where, const char *text, const struct kind_set *kinds)
{
	struct where_error error = where_parse(&where->tree, text);

	where->text = text;
	where->states = arena_alloc(&where->tree.arena, where->tree.tests.count * sizeof *where->states);
	for (size_t i = 0; !error.at && i < where->tree.tests.count; i++)
		error = check_test(where, where->tree.tests.items[i], kinds);
	return error;
}

static bool names_extra(const struct where_node *test, bool may_be_argument, struct str key)
{
	size_t skipped = key.len - test->key.len;

	if (skipped &&
	    !(skipped == strlen(ARGUMENT_KEY_PREFIX) && may_be_argument && str_starts(key, ARGUMENT_KEY_PREFIX)))
		return false;
	return str_equal(str_from(key, skipped), test->key);
}

static enum truth try_extras(struct where *where, const struct where_node *test, const struct binding *binding,
			     const struct record *r)
{
	FOR_EACH (extra, r->extras, r->extra_count) {
		if (!names_extra(test, binding->may_be_argument, extra->key))
			continue;
		where->states[test->index].has_key = true;
		where->states[test->index].met_number |= extra->type <= TYPE_ADDRESS;
		return value_satisfies(test, &binding->operand, &(struct field){ .type = extra->type }, &extra->value,
				       &where->scratch)
			       ? IS_TRUE
			       : IS_FALSE;
	}
	where->states[test->index].was_missed = true;
	return IS_UNKNOWN;
}

static bool find_column(const struct record *r, enum column column, struct value *value)
{
	int64_t id = column == COLUMN_CPU ? r->cpu : column == COLUMN_PID ? r->pid : r->tid;

	if (column == COLUMN_KIND) {
		*value = (struct value){ r->kind->name.len, r->kind->name.text };
		return true;
	}
	value->number = column == COLUMN_TIME ? r->time : (uint64_t)id;
	return column == COLUMN_TIME ? r->time != NO_TIME && r->kind->role != ROLE_STREAM : id >= 0;
}

/* IS_UNKNOWN if the record lacks the key. */
static enum truth try_test(struct where *where, const struct where_node *test, const struct binding *binding,
			   const struct record *r)
{
	struct value column = { 0 };
	const struct value *value = binding->source < SOURCE_COLUMN ? &r->values[binding->source] : &column;

	if (binding->source == SOURCE_EXTRA)
		return try_extras(where, test, binding, r);
	if (binding->source < SOURCE_COLUMN ? !record_has(r, binding->source)
					    : !find_column(r, binding->source - SOURCE_COLUMN, &column))
		return IS_UNKNOWN;
	return !binding->problem && value_satisfies(test, &binding->operand, binding->field, value, &where->scratch)
		       ? IS_TRUE
		       : IS_FALSE;
}

static enum truth evaluate(struct where *where, const struct where_node *node, const struct record *const records[2])
{
	enum truth truth = IS_UNKNOWN, decisive = node->op == WHERE_AND ? IS_FALSE : IS_TRUE;

	if (node->op < WHERE_NOT) {
		for (size_t i = 0; i < (records[1] ? 2U : 1U) && truth == IS_UNKNOWN; i++)
			truth = try_test(where, node, &where->last_plans[i]->bindings[node->index], records[i]);
		return truth == IS_UNKNOWN && records[0]->kind->role != ROLE_STREAM ? IS_FALSE : truth;
	}
	if (node->op == WHERE_NOT)
		return IS_TRUE - evaluate(where, node->first, records);
	truth = IS_TRUE - decisive;
	for (node = node->first; node && truth != decisive; node = node->next) {
		enum truth operand = evaluate(where, node, records);

		truth = operand == IS_TRUE - decisive ? truth : operand;
	}
	return truth;
}

bool where_holds(struct where *where, const struct record *record, const struct record *beside)
{
	const struct record *const records[2] = { record, beside };
	bool holds;

	for (size_t i = 0; i < (beside ? 2U : 1U); i++)
		if (UNLIKELY(!where->last_plans[i] || where->last_plans[i]->kind != records[i]->kind))
			where->last_plans[i] = plan_for(where, records[i]->kind);
	holds = evaluate(where, where->tree.root, records) != IS_FALSE;
	where->matched |= holds;
	return holds;
}

uint64_t where_fields(struct where *where, const struct kind *kind)
{
	uint64_t fields = 0;

	for (size_t i = 0; i < where->tree.tests.count; i++) {
		unsigned source = plan_for(where, kind)->bindings[i].source;

		fields |= source < SOURCE_COLUMN ? BIT(source) : 0;
	}
	return fields;
}

bool where_tests_extra(const struct where *where, const struct kind *kind, struct str key)
{
	for (size_t i = 0; i < where->tree.tests.count; i++) {
		struct binding binding = bind(where->tree.tests.items[i], kind);

		if (binding.source == SOURCE_EXTRA &&
		    names_extra(where->tree.tests.items[i], binding.may_be_argument, key))
			return true;
	}
	return false;
}

void where_finish(struct where *where, struct diag *diag)
{
	if (where->text && !where->matched)
		diag_warn(diag, "--where '%s' matched nothing", where->text);
	for (size_t i = 0; i < where->tree.tests.count; i++) {
		const struct where_node *test = where->tree.tests.items[i];

		if (where->states[i].was_missed && !where->states[i].has_key)
			diag_warn(diag, "--where: no line that came to this test had the key %.*s",
				  STR_ARGS(test->key));
		if (where->states[i].met_number && !test->is_number && test->op < WHERE_PATTERN)
			diag_warn(diag, "--where: %.*s is a number, unlike '%s'; ftfmt has its text in a text_ key",
				  STR_ARGS(test->key), test->text.data);
	}
	where_tree_free(&where->tree);
	table_free(&where->plans);
	free(where->scratch.data);
}
