#include "line/key_set.h"

#include "line/hint.h"

struct key_scope *key_set_new_scope(struct key_set *set, const char *option, unsigned use)
{
	struct key_scope *scope = arena_alloc(&set->arena, sizeof *scope);

	scope->option = option;
	scope->use = use;
	return scope;
}

static void add_kind(struct key_scope *scope, struct scope_kind added)
{
	if (scope->kind_count < SCOPE_KINDS_MAX)
		scope->kinds[scope->kind_count++] = added;
	scope->has_arguments |= added.is_own && kind_has_arguments(added.kind);
	for (const struct kind *const *other = added.kind->extra_kinds; other && *other; other++)
		add_kind(scope, (struct scope_kind){ .kind = *other, .is_own = added.is_own, .is_extra = true });
}

void key_scope_add(struct key_scope *scope, const struct kind *kind, bool is_own)
{
	add_kind(scope, (struct scope_kind){ .kind = kind, .is_own = is_own });
}

static bool is_spelt_like_a_field(struct str name)
{
	for (size_t i = 0; i < name.len; i++)
		if ((uint8_t)name.data[i] <= ' ' || strchr("/%=,", name.data[i]))
			return false;
	return name.len;
}

struct wanted_key *key_set_try(struct key_set *set, const struct key_scope *scope, struct str spelling)
{
	struct wanted_key *wanted = *ARRAY_ADD(&set->keys) = arena_alloc(&set->arena, sizeof *wanted);
	struct key *key = &wanted->key;

	*wanted = (struct wanted_key){ .key = key_of(spelling), .scope = scope };
	if (scope->takes_buckets && !key_parse_bucket(key, spelling))
		diag_usage("%s: a bucket is KEY/N, KEY/log2 or KEY%%N, with N above 0; not '%.*s'", scope->option,
			   STR_ARGS(spelling));
	if (scope->has_arguments && is_spelt_like_a_field(key->name))
		wanted->standing = KEY_IS_GUESSED;
	if (scope->has_foreign_kinds && key->name.len)
		wanted->standing = KEY_IS_EXTRA;
	for (const struct scope_kind *in = scope->kinds;
	     in < scope->kinds + scope->kind_count && wanted->standing != KEY_IS_KNOWN; in++) {
		if (key_field_in(key, in->kind) && !in->is_extra)
			wanted->standing = KEY_IS_KNOWN;
		else if (key_field_in(key, in->kind) || kind_has_prefix_of(in->kind, key->name))
			wanted->standing = KEY_IS_EXTRA;
	}
	FOR_EACH (name, scope->names, scope->name_count) {
		key->is_exact |= str_equal(key->name, *name);
		if (key_names_extra(key, *name) || str_equal(key_argument_name(key), *name) ||
		    str_equal(key_own_name(key), *name))
			wanted->standing = KEY_IS_KNOWN;
	}
	if (column_named(key->name) != COLUMN_COUNT)
		wanted->standing = KEY_IS_KNOWN;
	wanted->as_argument =
		str_of(arena_printf(&set->arena, ARGUMENT_PREFIX "%.*s", (int)key->name.len, key->name.data));
	return wanted;
}

/* Whether the key is in no table, or has such a type in one. An event's field may be named like a span's key. */
static bool may_have_type(const struct wanted_key *wanted, bool must_be_numeric)
{
	const struct key_scope *scope = wanted->scope;
	bool may_be_argument = scope->kind_count && kind_has_arguments(scope->kinds[0].kind), is_in_table = false;

	FOR_EACH (in, scope->kinds, scope->kind_count) {
		const struct field *field = key_field_in(&wanted->key, in->kind);

		if (field && key_bucket_fits(&wanted->key, field->type) &&
		    (!must_be_numeric || type_is_numeric(field->type)))
			return true;
		is_in_table |= field && (!may_be_argument || in == scope->kinds || in->is_extra);
	}
	return !is_in_table;
}

struct wanted_key *key_set_add(struct key_set *set, const struct key_scope *scope, struct str spelling)
{
	struct wanted_key *wanted = key_set_try(set, scope, spelling);

	if (wanted->standing == KEY_IS_UNKNOWN)
		key_refuse(wanted);
	if (!may_have_type(wanted, false))
		diag_usage("%s: %.*s needs a key that is a number, and a size that the key can have", scope->option,
			   STR_ARGS(spelling));
	return wanted;
}

struct wanted_key *key_set_add_numeric(struct key_set *set, const struct key_scope *scope, struct str spelling)
{
	struct wanted_key *wanted = key_set_add(set, scope, spelling);

	if (!may_have_type(wanted, true))
		diag_usage("%s takes a numeric key, which %.*s is not", scope->option, STR_ARGS(spelling));
	return wanted;
}

static void list_keys(const struct key_scope *scope, struct name_list *list)
{
	for (size_t i = 0; i < COLUMN_COUNT; i++)
		name_list_add(list, str_of(column_names[i]), "");
	for (size_t i = 0; i < scope->name_count; i++)
		name_list_add(list, scope->names[i], "");
	for (size_t i = 0; i < scope->kind_count; i++) {
		const struct kind *kind = scope->kinds[i].kind;

		for (size_t field = 0; field < kind->field_count; field++)
			name_list_add(list, field_key(&kind->fields[field]), "");
		for (struct str prefixes = str_of(kind->extra_prefixes ? kind->extra_prefixes : ""); prefixes.len;)
			name_list_add(list, str_split(&prefixes, ','), "*");
	}
}

_Noreturn void key_refuse(const struct wanted_key *wanted)
{
	struct name_list list = { .hint.wrong = wanted->key.name };

	list_keys(wanted->scope, &list);
	diag_usage("%s: no such key '%.*s'%s; the keys are:%.*s", wanted->scope->option, STR_ARGS(wanted->key.name),
		   hint_text(&list.hint, ""), (int)list.text.len, list.text.data);
}

uint64_t key_set_fields(const struct key_set *set, const struct kind *kind, unsigned uses)
{
	uint64_t fields = 0;

	for (size_t i = 0; i < set->keys.count; i++) {
		unsigned source = key_source_in(&set->keys.items[i]->key, kind);

		fields |= set->keys.items[i]->scope->use & uses && source < SOURCE_COLUMN ? BIT(source) : 0;
	}
	return fields;
}

bool key_set_names_argument(const struct key_set *set, const struct kind *kind, unsigned uses, struct str field)
{
	for (size_t i = 0; i < set->keys.count; i++) {
		const struct wanted_key *wanted = set->keys.items[i];

		if (wanted->scope->use & uses && str_equal(key_argument_name(&wanted->key), field) &&
		    key_source_in(&wanted->key, kind) == SOURCE_EXTRA)
			return true;
	}
	return false;
}

/* Under any option, as each has a struct of its own. */
static bool is_missing(const struct key_set *set, const struct wanted_key *wanted)
{
	for (size_t i = 0; i < set->keys.count; i++)
		if (set->keys.items[i]->key.was_found && str_equal(set->keys.items[i]->key.name, wanted->key.name))
			return false;
	return wanted->standing != KEY_IS_KNOWN;
}

static bool resembles_own_key(const struct wanted_key *wanted)
{
	struct name_list list = { .hint.wrong = wanted->key.name };

	list_keys(wanted->scope, &list);
	name_list_free(&list);
	return list.hint.best.len;
}

void key_set_check_guesses(const struct key_set *set)
{
	for (size_t i = 0; i < set->keys.count; i++) {
		const struct wanted_key *wanted = set->keys.items[i];

		if (wanted->standing == KEY_IS_GUESSED && is_missing(set, wanted) &&
		    (!set->forgives_guesses || (wanted->scope->use != KEY_TESTED && resembles_own_key(wanted))))
			key_refuse(wanted);
	}
}

void key_set_finish(struct key_set *set, struct diag *diag)
{
	struct intern warned = { 0 };

	for (size_t i = 0; i < set->keys.count; i++) {
		const struct wanted_key *wanted = set->keys.items[i];

		if (wanted->key.bucketed && !wanted->key.step)
			diag_warn(diag, "%s: %.*s does not fit its key's values, which are left as they are",
				  wanted->scope->option, STR_ARGS(wanted->key.spelling));
		if (is_missing(set, wanted) && (wanted->key.was_sought || wanted->scope->use == KEY_WRITTEN) &&
		    !intern_find(&warned, wanted->key.name) && intern_add(&warned, wanted->key.name))
			diag_warn(diag, "%s: no line%s had the key %.*s", wanted->scope->option,
				  wanted->scope->use == KEY_TESTED ? " that came to this test" : "",
				  STR_ARGS(wanted->key.name));
	}
	intern_free(&warned);
	free(set->keys.items);
	arena_free(&set->arena);
}
