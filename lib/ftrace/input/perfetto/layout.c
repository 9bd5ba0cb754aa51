#include "ftrace/input/perfetto/layout.h"

#include <inttypes.h>

#include "tracefmt/version.h"

#define TABLE_NAME_MAX 32
#define MISSING_FIELD 63 /* the bit of a field that the schema lacks, and that no event can have */

static const char *const *const layout_lists[] = { marker_layouts, kernel_layouts, ext4_layouts, f2fs_layouts };
static const char *const *const name_lists[] = { kernel_names, gfp_names, ext4_names, f2fs_names };

struct layout_row {
	struct str body;
	uint64_t mask; /* 0 if it has none */
};

/* What stands between { and }. */
struct item {
	struct str field, guard;
	bool is_power;
	char style;		/* one of ?=|+, or 0 */
	struct str conversion;	/* or the width of a name */
	struct str after_style; /* the table, or the two words */
};

struct translation {
	const struct schema *schema;
	struct str kernel;
	struct buffer format, arguments;
};

/* Whether the row is about NAME or SYSTEM/NAME, and its conditions hold. */
static bool row_fits(const char *text, struct str system, const char *name, struct str kernel, struct layout_row *row)
{
	bool is_named = false;
	struct str rest, head;

	if (!strstr(text, name))
		return false;
	rest = str_of(text);
	head = str_split(&rest, ':');
	*row = (struct layout_row){ str_from(rest, 1), 0 };
	for (struct str word; (word = str_word(&head)).len;) {
		struct str operand = str_from(word, 1), first = str_split(&word, '/');

		if (first.data[0] == '<' && linux_version_of(kernel) >= linux_version_of(operand))
			return false;
		if (first.data[0] == '@' && !memmem(kernel.data, kernel.len, operand.data, operand.len))
			return false;
		if (first.data[0] == '&')
			row->mask = strtoull(operand.data, NULL, 0);
		is_named |= word.len ? str_equal(first, system) && str_is(word, name) : str_is(first, name);
	}
	return is_named;
}

/* Takes the bytes up to the first that is in `stops`, and leaves that one. */
static struct str take_until(struct str *rest, const char *stops)
{
	struct str head = { rest->data, size_min(strcspn(rest->data, stops), rest->len) };

	*rest = str_from(*rest, head.len);
	return head;
}

static bool take_prefix(struct str *rest, const char *prefix)
{
	bool found = str_starts(*rest, prefix);

	*rest = str_from(*rest, found ? strlen(prefix) : 0);
	return found;
}

/* `rest` is just past the opening brace. */
static struct item take_item(struct str *rest)
{
	struct str text = str_split(rest, '}');
	struct item item = { .is_power = take_prefix(&text, "2^") };

	item.field = take_until(&text, " :?");
	if (take_prefix(&text, " if "))
		item.guard = take_until(&text, ":");
	if (take_prefix(&text, ":"))
		item.conversion = take_until(&text, "=|+");
	if (text.len) {
		item.style = text.data[0];
		item.after_style = str_from(text, 1);
	}
	return item;
}

/* `rest` is just past the opening brackets. */
static struct str take_option(struct str *rest)
{
	struct str text = { rest->data, (size_t)(strstr(rest->data, "]]") - rest->data) };

	*rest = str_from(*rest, text.len + 2);
	return text;
}

/* The fields printed outside any [[ ]]. */
static uint64_t fields_needed(struct str text, const struct schema *schema)
{
	uint64_t needs = 0;

	while (text.len) {
		if (take_prefix(&text, "[["))
			take_option(&text);
		else if (take_prefix(&text, "{"))
			needs |= BIT(size_min(schema_field_named(schema, take_item(&text).field), MISSING_FIELD));
		else
			text = str_from(text, 1);
	}
	return needs;
}

size_t layouts_find(const struct schema *schema, struct str kernel, struct event_layout found[LAYOUTS_PER_EVENT])
{
	size_t count = 0;
	struct layout_row row;

	for (size_t i = 0; i < COUNT_OF(layout_lists) && !count; i++)
		for (const char *const *text = layout_lists[i]; *text && count < LAYOUTS_PER_EVENT; text++) {
			uint64_t needs;

			if (!row_fits(*text, schema->system, schema->name.data, kernel, &row))
				continue;
			needs = fields_needed(row.body, schema);
			if (!(needs & BIT(MISSING_FIELD)))
				found[count++] =
					(struct event_layout){ row.body, needs, layout_lists[i] == marker_layouts };
		}
	return count;
}

static struct layout_row find_names(struct str table, struct str kernel)
{
	char name[TABLE_NAME_MAX] = "";
	struct layout_row row;

	memcpy(name, table.data, size_min(table.len, sizeof name - 1));
	for (size_t i = 0; i < COUNT_OF(name_lists); i++)
		for (const char *const *text = name_lists[i]; *text; text++)
			if (row_fits(*text, str_of(""), name, kernel, &row))
				return row;
	return (struct layout_row){ str_of(""), 0 };
}

static void add_value(struct buffer *to, const struct item *item, uint64_t mask)
{
	if (item->guard.len)
		text_append(to, "REC->%.*s ? ", STR_ARGS(item->guard));
	text_append(to, "%sREC->%.*s", item->is_power ? "1UL << " : "", STR_ARGS(item->field));
	if (mask)
		text_append(to, " & %#" PRIx64, mask);
	if (item->guard.len)
		text_append(to, " : 0");
}

/* A name without a value has the next one: the next bit for flags, else the next number. */
static void add_names(struct buffer *to, const struct item *item, struct layout_row table)
{
	bool is_flags = item->style != '=';
	uint64_t next = is_flags;

	if (is_flags && take_prefix(&table.body, "0=")) {
		struct str none = str_split(&table.body, ',');

		text_append(to, "!(");
		add_value(to, item, table.mask);
		text_append(to, ") ? \"%.*s\" : ", STR_ARGS(none));
	}
	text_append(to, is_flags ? "__print_flags(" : "__print_symbolic(");
	add_value(to, item, table.mask);
	if (is_flags)
		text_append(to, ", \"%s\"", item->style == '|' ? "|" : "");
	for (; table.body.len; next = is_flags ? 2 * next : next + 1) {
		struct str name = str_split(&table.body, ',');

		if (memchr(name.data, '=', name.len)) {
			next = 0;
			for (struct str sum = str_split(&name, '='); sum.len;)
				next += strtoull(str_split(&sum, '+').data, NULL, 0);
		}
		text_append(to, ", { %#" PRIx64 ", \"%.*s\" }", next, STR_ARGS(name));
	}
	text_append(to, ")");
}

static void add_item(struct translation *t, struct item item)
{
	size_t index = schema_field_named(t->schema, item.field);
	enum coding coding = item.is_power || index == NO_FIELD ? CODING_U64 : t->schema->fields[index].coding;
	struct buffer *to = &t->arguments;

	text_append(&t->format, "%%%.*s%s", (int)item.conversion.len, item.conversion.len ? item.conversion.data : "",
		    item.style		  ? "s"
		    : item.conversion.len ? ""
					  : codings[coding].conversion);
	text_append(to, ", ");
	if (item.style == '?') {
		struct str yes = str_split(&item.after_style, ':');

		text_append(to, "REC->%.*s ? \"%.*s\" : \"%.*s\"", STR_ARGS(item.field), STR_ARGS(yes),
			    STR_ARGS(item.after_style));
	} else if (item.style) {
		add_names(to, &item, find_names(item.after_style, t->kernel));
	} else if (coding == CODING_DEVICE) {
		text_append(to, "REC->%.*s >> 20, REC->%.*s & 0xfffff", STR_ARGS(item.field), STR_ARGS(item.field));
	} else if (coding == CODING_BYTES) {
		text_append(to, "__get_dynamic_array_len(%.*s), __get_dynamic_array(%.*s)", STR_ARGS(item.field),
			    STR_ARGS(item.field));
	} else {
		add_value(to, &item, 0);
	}
}

static void add_option(struct translation *t, struct str text)
{
	const char *joint = ", ";

	text_append(&t->format, "%%s");
	for (struct str rest = text; take_until(&rest, "{"), take_prefix(&rest, "{"); joint = " && ") {
		struct item item = take_item(&rest);

		text_append(&t->arguments, "%s__has(REC->%.*s)", joint, STR_ARGS(item.field));
	}
	text_append(&t->arguments, " ? __format(");
	layout_translate(text, t->schema, t->kernel, &t->arguments);
	text_append(&t->arguments, ") : \"\"");
}

void layout_translate(struct str text, const struct schema *schema, struct str kernel, struct buffer *to)
{
	struct translation t = { .schema = schema, .kernel = kernel };

	while (text.len) {
		if (take_prefix(&text, "[[")) {
			add_option(&t, take_option(&text));
		} else if (take_prefix(&text, "{")) {
			add_item(&t, take_item(&text));
		} else {
			buffer_add(&t.format, text.data, 1);
			text = str_from(text, 1);
		}
	}
	text_append(to, "\"");
	buffer_add(to, t.format.data, t.format.len);
	text_append(to, "\"");
	buffer_add(to, t.arguments.data, t.arguments.len);
	free(t.format.data);
	free(t.arguments.data);
}
