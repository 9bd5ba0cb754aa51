#include "line/selection.h"

#include <ctype.h>

#include "base/buffer.h"
#include "base/intern.h"
#include "line/hint.h"

bool selection_has(const struct selection *selection, const struct kind *kind)
{
	if (common_kind_of(kind) != COMMON_KIND_COUNT)
		return !selection->chosen.count;
	for (size_t i = 0; i < selection->named.count; i++)
		if (str_equal(word_str(&selection->named.items[i]), word_str(&kind->name)))
			return true;
	if (selection->named.count)
		return false;
	if (selection->only_subject)
		return kind == selection->subject;
	return selection->all || kind_index(selection->kinds->own, kind) < selection->kinds->own.count;
}

/* The right names, each once, for a usage error. */
struct name_list {
	struct intern seen;
	struct buffer text;
	struct hint hint;
};

static void list_name(struct name_list *list, struct str name, const char *suffix)
{
	if (intern_find(&list->seen, name))
		return;
	intern_add(&list->seen, name);
	hint_offer(&list->hint, name);
	buffer_add(&list->text, " ", 1);
	buffer_add(&list->text, name.data, name.len);
	buffer_add(&list->text, suffix, strlen(suffix));
}

static _Noreturn void reject_kind(const struct selection *selection, struct str name)
{
	struct name_list list = { .hint.wrong = name };
	const struct kind *kind;

	for (size_t i = 0; (kind = kind_set_at(selection->kinds, i)); i++)
		list_name(&list, word_str(&kind->name), "");
	diag_usage("no kind '%.*s'; the kinds are:%.*s%s", STR_ARGS(name), (int)list.text.len, list.text.data,
		   hint_text(&list.hint, ""));
}

static _Noreturn void reject_field(const struct selection *selection, struct str name)
{
	struct name_list list = { .hint.wrong = name };
	const struct kind *kind;
	const char *prefix = "";

	for (size_t i = 0; i < COLUMN_COUNT; i++)
		list_name(&list, str_of(column_names[i]), "");
	for (size_t i = 0; (kind = kind_set_at(selection->kinds, i)); i++) {
		struct str prefixes = str_of(kind->extra_prefixes ? kind->extra_prefixes : "");

		if (!selection_has(selection, kind))
			continue;
		for (size_t field = 0; field < kind->field_count; field++)
			list_name(&list, field_key(&kind->fields[field]), "");
		while (prefixes.len)
			list_name(&list, str_split(&prefixes, ','), "*");
	}
	/* Any name can be that of an event's own field. */
	if (!list.hint.best.len && intern_find(&list.seen, str_of("arg_"))) {
		list.hint.best = name;
		prefix = "arg_";
	}
	diag_usage("no field '%.*s'; the fields are:%.*s%s", STR_ARGS(name), (int)list.text.len, list.text.data,
		   hint_text(&list.hint, prefix));
}

/* Returns whether a sibling tool's kind was named, whose keys we cannot check. */
static bool name_kinds(struct selection *selection, struct str list)
{
	bool has_foreign = false;

	do {
		struct str name = str_trim(str_split(&list, ','));
		struct word upper = { .len = (uint8_t)size_min(name.len, sizeof upper.text) };

		for (size_t i = 0; i < upper.len; i++)
			upper.text[i] = (char)toupper((unsigned char)name.data[i]);
		if (!kind_set_find(selection->kinds, word_str(&upper))) {
			if (!is_data_kind_name(word_str(&upper)))
				reject_kind(selection, name);
			has_foreign = true;
		}
		*ARRAY_ADD(&selection->named) = upper;
	} while (list.len);
	return has_foreign;
}

static void check_field(struct selection *selection, size_t index, bool has_foreign)
{
	struct str name = selection->chosen.items[index];
	const struct kind *kind;
	bool allowed = has_foreign && name.len;

	selection->chosen_seen[index] = column_named(name) != COLUMN_COUNT;
	for (size_t i = 0; (kind = kind_set_at(selection->kinds, i)); i++) {
		if (selection_has(selection, kind) && kind_allows_key(kind, name)) {
			allowed = true;
			selection->chosen_seen[index] |= kind_find_field(kind, name) >= 0;
		}
	}
	if (!allowed && !selection->chosen_seen[index])
		reject_field(selection, name);
}

bool selection_names_key(const struct selection *selection, struct str key)
{
	for (size_t i = 0; i < selection->chosen.count; i++)
		if (str_equal(selection->chosen.items[i], key))
			return true;
	return false;
}

static void choose_once(struct selection *selection, struct str key)
{
	if (!selection_names_key(selection, key))
		*ARRAY_ADD(&selection->chosen) = key;
}

/* -F all: the columns, and the keys of the subject or of the kinds that -k names. */
static void choose_all(struct selection *selection)
{
	const struct kind *kind;

	for (size_t i = selection->only_subject ? COLUMN_TIME : COLUMN_KIND; i < COLUMN_COUNT; i++)
		choose_once(selection, str_of(column_names[i]));
	for (size_t i = 0; (kind = kind_set_at(selection->kinds, i)); i++)
		if (selection->named.count ? selection_has(selection, kind) : kind == selection->subject)
			for (size_t field = 0; field < kind->field_count; field++)
				choose_once(selection, field_key(&kind->fields[field]));
}

void selection_init(struct selection *selection, const struct kind_set *set, const struct kind *subject,
		    const char *kinds, const char *fields, bool all)
{
	struct str list = str_of(fields ? fields : "");
	bool has_foreign;

	*selection = (struct selection){ .kinds = set, .subject = subject, .all = all };
	has_foreign = kinds && name_kinds(selection, str_of(kinds));
	if (!fields)
		return;
	selection->only_subject = !all && !kinds;
	do {
		struct str name = str_trim(str_split(&list, ','));

		selection->only_subject &= column_named(name) != COLUMN_KIND;
		if (str_is(name, "all"))
			choose_all(selection);
		else
			*ARRAY_ADD(&selection->chosen) = name;
	} while (list.len);
	if (selection->chosen.count > CHOSEN_MAX)
		diag_usage("-F takes at most %d fields", CHOSEN_MAX);
	for (size_t i = 0; i < selection->chosen.count; i++)
		check_field(selection, i, has_foreign);
}

void selection_finish(struct selection *selection, struct diag *diag)
{
	if (selection->named.count && !selection->named_seen && diag->status == STATUS_CLEAN)
		diag_warn(diag, "-k matched nothing that this command writes");
	for (size_t i = 0; i < selection->chosen.count; i++)
		if (!selection->chosen_seen[i])
			diag_warn(diag, "no line had the field %.*s", STR_ARGS(selection->chosen.items[i]));
	free(selection->named.items);
	free(selection->chosen.items);
}
