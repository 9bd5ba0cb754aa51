/* The part of a print format that shows one field. */
#include "tracefmt/parser.h"
#include "tracefmt/printf.h"

/* A stretch of the format string, and the items of the list that it takes. */
struct part {
	const char *start, *end;
	size_t first_item, item_end;
};

/* With `alone` its first conversion reads no other field. Its start is NULL if there is none. */
static struct part find_part(const struct expr_scope *scope, const struct expr *list, bool alone)
{
	struct str format = str_to_nul(list->items[0]->text.data, list->items[0]->text.len);
	struct part part = { 0 };

	for (size_t next = 1;;) {
		struct conversion how;
		struct str before = next_conversion(&format, scope->kernel->long_size, &how);
		size_t first = next;
		const struct expr *shown;

		if (!how.letter)
			return part;
		next += (size_t)(how.width == FROM_ARGUMENT) + (how.precision == FROM_ARGUMENT) + (how.letter != '%');
		shown = how.letter == '%' ? &unknown_node : node_item(list, next - 1);
		if (part.start && (!shown->reads_wanted || memchr(before.data, ' ', before.len) ||
				   memchr(before.data, '=', before.len)))
			return part;
		if (!part.start && shown->reads_wanted && (!alone || shown->field_read != SEVERAL_FIELDS)) {
			part.start = before.data + before.len - (str_ends(before, "0x") ? strlen("0x") : 0);
			part.first_item = first;
		}
		part.end = format.data;
		part.item_end = next;
	}
}

const struct expr *field_part(struct expr_scope *scope, const struct expr *list)
{
	const struct expr **items;
	struct part part;
	size_t count;

	if (node_item(list, 0)->kind != EXPR_STRING)
		return &unknown_node;
	/* A length is better shown by itself than by the buffer that it measures. */
	part = find_part(scope, list, true);
	if (!part.start)
		part = find_part(scope, list, false);
	if (!part.start)
		return &unknown_node;
	count = 1 + part.item_end - part.first_item;
	items = arena_alloc(&scope->arena, count * sizeof(const struct expr *));
	items[0] = tree_string(scope, str_between(part.start, part.end));
	for (size_t i = 1; i < count; i++)
		items[i] = node_item(list, part.first_item + i - 1);
	return tree_group(scope, EXPR_LIST, str_of(""), items, count);
}
