#include "tracefmt/field_part.h"

#include "tracefmt/printf.h"

#define VISITS_MAX 100000 /* variables can make a tree far larger than its text */

enum { USES_FIELD = 1, USES_OTHERS = 2 };

struct search {
	const struct expr *list;
	size_t field, visits_left;
	unsigned long_size;
};

/* A stretch of the format string, and the items of the list that it takes. */
struct part {
	const char *start, *end;
	size_t first_item, item_end;
};

static unsigned uses_of(struct search *s, const struct expr *node)
{
	unsigned uses;

	if (!node || !s->visits_left)
		return 0;
	s->visits_left--;
	if (node->kind == EXPR_FIELD)
		return node->number == s->field ? USES_FIELD : USES_OTHERS;
	uses = uses_of(s, node->a) | uses_of(s, node->b) | uses_of(s, node->c);
	for (size_t i = 0; i < node->item_count; i++)
		uses |= uses_of(s, node->items[i]);
	return uses;
}

/* It begins with a conversion that has none of the `unwanted` uses. Its start is NULL if there is none. */
static struct part find_part(struct search *s, unsigned unwanted)
{
	struct str format = str_to_nul(s->list->items[0]->text.data, s->list->items[0]->text.len);
	struct part part = { 0 };

	for (size_t next = 1;;) {
		struct conversion how;
		struct str before = next_conversion(&format, s->long_size, &how);
		size_t first = next;
		unsigned uses;

		if (!how.letter)
			return part;
		next += (size_t)(how.width == FROM_ARGUMENT) + (how.precision == FROM_ARGUMENT) + (how.letter != '%');
		uses = how.letter == '%' ? 0 : uses_of(s, node_item(s->list, next - 1));
		if (part.start && (!(uses & USES_FIELD) || memchr(before.data, ' ', before.len) ||
				   memchr(before.data, '=', before.len)))
			return part;
		if (!part.start && uses & USES_FIELD && !(uses & unwanted)) {
			part.start = before.data + before.len - (str_ends(before, "0x") ? strlen("0x") : 0);
			part.first_item = first;
		}
		part.end = format.data;
		part.item_end = next;
	}
}

const struct expr *field_part(struct expr_scope *scope, const struct expr *list, size_t field)
{
	struct search s = { list, field, VISITS_MAX, scope->kernel->long_size };
	const struct expr **items;
	struct part part;
	size_t count;

	if (node_item(list, 0)->kind != EXPR_STRING)
		return &unknown_node;
	/* A length is better shown by itself than by the buffer that it measures. */
	part = find_part(&s, USES_OTHERS);
	if (!part.start)
		part = find_part(&s, 0);
	if (!part.start)
		return &unknown_node;
	count = 1 + part.item_end - part.first_item;
	items = arena_alloc(&scope->arena, count * sizeof(const struct expr *));
	items[0] = tree_string(scope, str_between(part.start, part.end));
	for (size_t i = 1; i < count; i++)
		items[i] = node_item(list, part.first_item + i - 1);
	return tree_group(scope, EXPR_LIST, str_of(""), items, count);
}
