#include "stack/transform/frame_test.h"

#include <fnmatch.h>

#include "line/hint.h"
#include "tracefmt/lexer.h"

/* After a key that is text, a < rather begins the arguments of a template. */
static bool is_expression(struct str text)
{
	struct key key = key_of((struct str){ text.data, name_length(text) });
	struct str rest = str_trim(str_from(text, key.name.len));
	const struct field *field = key_field_in(&key, &stack_kinds[KIND_FRAME]);

	return field && rest.len &&
	       (str_starts(rest, "==") || str_starts(rest, "!=") || strchr("~&", *rest.data) ||
		(strchr("<>", *rest.data) && type_is_numeric(field->type) && !str_ends(text, ">") &&
		 !strstr(text.data, ">::")));
}

/* Stars and brackets are also parts of names: f<char*>, operator*, operator[], and [libc.so.6] for an object. */
static bool has_wildcard(const char *text)
{
	for (const char *at = text; (at = strpbrk(at, "*?[")); at++) {
		struct str before = str_between(text, at);
		const char *after = at + strspn(at, "*");
		bool is_operator = str_is(before, "operator") || str_ends(before, "::operator");
		bool is_pointer = at > text && !strchr("<(, ", at[-1]) && *after && strchr(">,)&", *after);

		if (*at == '?' || (*at == '*' && !is_operator && !is_pointer) ||
		    (*at == '[' && at[1] != ']' && !(at == text && str_ends(str_of(text), "]"))))
			return true;
	}
	return false;
}

void frame_test_init(struct frame_test *test, const char *option, const char *text, struct locations *locations,
		     const struct sample_keys *sample_keys, struct key_set *keys)
{
	struct key_scope *scope = key_set_new_scope(keys, option, KEY_TESTED);
	size_t first_key = keys->keys.count;

	*test = (struct frame_test){ .option = option,
				     .text = text,
				     .locations = locations,
				     .keys = sample_keys,
				     .needs_only_location = true,
				     .is_pattern = has_wildcard(text),
				     .plain.demangles = true };
	if (!is_expression(str_of(text)))
		return;
	key_scope_add(scope, &stack_kinds[KIND_FRAME], true);
	where_compile(&test->expression, text, keys, scope);
	for (size_t i = first_key; i < keys->keys.count; i++) {
		unsigned source = key_source_in(&keys->keys.items[i]->key, &stack_kinds[KIND_FRAME]);

		test->needs_only_location &=
			source < SOURCE_COLUMN && (FRAME_LOCATION_FIELDS | BIT(FRAME_MODE)) >> source & 1;
	}
}

/* A version follows @ or @@, as in memcpy@@GLIBC_2.14. A stub, such as memcpy@plt, is another function. */
static struct str plain_name(struct frame_test *test, struct str name)
{
	const char *at = name.len ? memchr(name.data, '@', name.len) : NULL;
	const struct interned *plain;

	if (at && at > name.data && (at[1] == '@' || (at[1] >= 'A' && at[1] <= 'Z')))
		name = str_between(name.data, at);
	plain = locations_symbol(&test->plain, name);
	return plain ? plain->text : str_of("");
}

static bool has_name(struct frame_test *test, const struct location *location)
{
	struct str shown = function_name(test->locations, location)->text, name = plain_name(test, shown);
	struct str wanted = plain_name(test, str_of(test->text));

	/* Under --demangle=full its parameters follow. A scope after those is of a lambda or a class within it. */
	if (name.len > wanted.len && name.data[wanted.len] == '(' && !memcmp(name.data, wanted.data, wanted.len) &&
	    !strstr(name.data + wanted.len, ")::") && !strstr(name.data + wanted.len, ") const::"))
		return true;
	return str_equal(name, wanted) ||
	       shown.data == locations_symbol(test->locations, str_of(test->text))->text.data ||
	       (test->is_pattern && (!fnmatch(test->text, shown.data, 0) || !fnmatch(test->text, name.data, 0)));
}

static bool satisfies(struct frame_test *test, const struct stack *stack, const struct frame *frame)
{
	struct frame_record whole;

	frame_record_start(&whole, stack->sample, test->keys);
	frame_set_own(&whole.record, stack, frame, true);
	if (stack->sample->is_cut && frame == stack->frames + stack->count - 1)
		record_set(&whole.record, FRAME_CUT, 1);
	return where_holds(&test->expression, &whole.record, NULL);
}

bool frame_test_anew(struct frame_test *test, const struct stack *stack, const struct frame *frame)
{
	bool passes = test->expression.text ? satisfies(test, stack, frame) : has_name(test, frame->location);

	if (test->needs_only_location)
		*verdict_on(&test->verdicts, frame->location) = passes ? VERDICT_PASSES : VERDICT_FAILS;
	test->has_matched |= passes;
	return passes;
}

/* Those that hold the text in any letter case, or else one that is a slip away. */
static void list_nearest(const struct frame_test *test, struct buffer *list)
{
	enum { NAMES_MAX = 3 };
	struct hint hint = { .wrong = str_of(test->text) };
	struct intern listed = { 0 };

	FOR_EACH (location, test->locations->list.items, test->locations->list.count) {
		struct str name = (*location)->sym ? (*location)->sym->text : str_of("");

		if (name.len)
			hint_offer(&hint, name);
		if (listed.table.count == NAMES_MAX || !strcasestr(name.data, test->text) || intern_find(&listed, name))
			continue;
		intern_add(&listed, name);
		buffer_add(list, ", ", list->len ? 2 : 0);
		buffer_add(list, name.data, name.len);
	}
	if (!list->len)
		buffer_add(list, hint.best.data, hint.best.len);
	intern_free(&listed);
}

void frame_test_finish(struct frame_test *test, struct diag *diag)
{
	struct buffer nearest = { 0 };

	if (!test->has_matched && !test->expression.text)
		list_nearest(test, &nearest);
	if (!test->has_matched)
		diag_warn(diag, "%s: no stack holds %s%s%.*s", test->option, test->text,
			  nearest.len ? "; the nearest names are " : "", STR_ARGS(buffer_str(&nearest)));
	if (test->expression.text)
		where_finish(&test->expression, diag);
	locations_free(&test->plain);
	free(test->verdicts.data);
	free(nearest.data);
}
