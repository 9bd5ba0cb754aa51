#include "line/selection.h"

#include <ctype.h>

#include "line/hint.h"

bool selection_has(const struct selection *selection, const struct kind *kind)
{
	if (common_kind_of(kind) <= KIND_DAMAGE)
		return !selection->chosen.count;
	for (size_t i = 0; i < selection->named.count; i++)
		if (str_equal(word_str(&selection->named.items[i]), word_str(&kind->name)))
			return true;
	if (selection->named.count || (selection->only_data && kind->role != ROLE_DATA))
		return false;
	if (selection->only_subject)
		return kind == selection->subject;
	return selection->all || kind_is_group(kind) ||
	       kind_index(selection->kinds->own, kind) < selection->kinds->own.count;
}

static _Noreturn void reject_kind(const struct selection *selection, struct str name)
{
	struct name_list list = { .hint.wrong = name };
	const struct kind *kind;

	for (size_t i = 0; (kind = kind_set_at(selection->kinds, i)); i++)
		name_list_add(&list, word_str(&kind->name), "");
	diag_usage("no kind '%.*s'; the kinds are:%.*s%s", STR_ARGS(name), (int)list.text.len, list.text.data,
		   hint_text(&list.hint, ""));
}

static void name_kind(struct selection *selection, struct str name)
{
	struct word upper = { .len = (uint8_t)size_min(name.len, sizeof upper.text) };

	for (size_t i = 0; i < upper.len; i++)
		upper.text[i] = (char)toupper((unsigned char)name.data[i]);
	if (!kind_set_find(selection->kinds, word_str(&upper))) {
		if (!is_data_kind_name(word_str(&upper)))
			reject_kind(selection, name);
		selection->names_foreign_kind = true;
	}
	*ARRAY_ADD(&selection->named) = upper;
}

void selection_init(struct selection *selection, const struct kind_set *set, const struct kind *subject,
		    const char *kinds, bool all)
{
	struct str list = str_of(kinds ? kinds : "");

	*selection = (struct selection){ .kinds = set, .subject = subject, .all = all };
	while (kinds && (list.len || !selection->named.count))
		name_kind(selection, str_trim(str_split(&list, ',')));
}

bool selection_leave_out(struct selection *selection, const struct kind *kind)
{
	size_t count = selection->named.count;

	selection->named.count = 0;
	FOR_EACH (name, selection->named.items, count)
		if (!str_equal(word_str(name), word_str(&kind->name)))
			selection->named.items[selection->named.count++] = *name;
	return selection->named.count < count;
}

void selection_fill_scope(const struct selection *selection, struct key_scope *scope)
{
	const struct kind *kind;

	scope->has_foreign_kinds = selection->names_foreign_kind;
	if (selection_has(selection, selection->subject))
		key_scope_add(scope, selection->subject, true);
	for (size_t i = 0; (kind = kind_set_at(selection->kinds, i)); i++) {
		if (kind == selection->subject || common_kind_of(kind) <= KIND_DAMAGE ||
		    !selection_has(selection, kind))
			continue;
		key_scope_add(scope, kind, i < selection->kinds->own.count);
		/* Saved lines have whichever keys they were grouped by. */
		scope->has_foreign_kinds |=
			kind_is_group(kind) && selection->named.count && !kind_is_group(selection->subject);
	}
}

static void choose_once(struct selection *selection, struct key_set *keys, const struct key_scope *scope,
			struct str name)
{
	for (size_t i = 0; i < selection->chosen.count; i++)
		if (str_equal(selection->chosen.items[i]->name, name))
			return;
	*ARRAY_ADD(&selection->chosen) = &key_set_add(keys, scope, name)->key;
}

/* -F all: the columns, and the keys of the subject or of the kinds that -k names. */
static void choose_all(struct selection *selection, struct key_set *keys, const struct key_scope *scope)
{
	for (size_t i = selection->only_subject ? COLUMN_TIME : COLUMN_KIND; i < COLUMN_COUNT; i++)
		choose_once(selection, keys, scope, str_of(column_names[i]));
	for (size_t i = 0; i < scope->name_count; i++)
		choose_once(selection, keys, scope, scope->names[i]);
	FOR_EACH (in, scope->kinds, scope->kind_count)
		if (!in->is_extra && (selection->named.count || in->kind == selection->subject))
			for (size_t field = 0; field < in->kind->field_count; field++)
				choose_once(selection, keys, scope, field_key(&in->kind->fields[field]));
}

void selection_choose(struct selection *selection, const char *fields, struct key_set *keys, struct key_scope *scope)
{
	struct str list = str_of(fields);

	selection->only_subject = !selection->all && !selection->named.count;
	for (struct str rest = list; rest.len;)
		selection->only_subject &= column_named(str_trim(str_split(&rest, ','))) != COLUMN_KIND;
	selection_fill_scope(selection, scope);
	do {
		struct str name = str_trim(str_split(&list, ','));

		if (str_is(name, "all"))
			choose_all(selection, keys, scope);
		else
			*ARRAY_ADD(&selection->chosen) = &key_set_add(keys, scope, name)->key;
	} while (list.len);
	if (selection->chosen.count > CHOSEN_MAX)
		diag_usage("-F takes at most %d fields", CHOSEN_MAX);
}

void selection_finish(struct selection *selection, struct diag *diag)
{
	if (selection->named.count && !selection->named_seen && diag->status == STATUS_CLEAN)
		diag_warn(diag, "-k matched nothing that this command writes");
	free(selection->named.items);
	free(selection->chosen.items);
}
