#include "demangle/parser.h"

#include "demangle/demangle.h"

/* More than any production makes. As nodes are not taken back, this also bounds the work of backtracking. */
#define NODES_PER_BYTE 4

void parser_start(struct parser *p, struct str input)
{
	*p = (struct parser){ .start = input.data,
			      .pos = input.data,
			      .end = input.data + input.len,
			      .nodes = p->nodes,
			      .node_limit = NODES_PER_BYTE * (input.len + 1),
			      .referable = p->referable };
	p->nodes.count = p->referable.count = 0;
	ARRAY_RESERVE(&p->nodes, p->node_limit);
}

void parser_free(struct parser *p)
{
	free(p->nodes.items);
	free(p->referable.items);
}

struct node *parser_fail(struct parser *p)
{
	p->failed = true;
	p->pos = p->end;
	p->spare = (struct node){ .kind = NODE_WORD, .text = str_of("") };
	return &p->spare;
}

bool parser_descend(struct parser *p)
{
	if (p->failed || p->depth == DEMANGLE_DEPTH_LIMIT)
		return false;
	p->depth++;
	return true;
}

const struct node *parse_nested(struct parser *p, production *parse)
{
	const struct node *node;

	if (!parser_descend(p))
		return parser_fail(p);
	node = parse(p);
	p->depth--;
	return node;
}

const struct node *parse_list(struct parser *p, production *parse, char terminator)
{
	struct list_builder list = { 0 };

	while (more_before(p, terminator))
		list_append(p, &list, parse(p));
	return list.first;
}

uint64_t parse_decimal(struct parser *p)
{
	uint64_t value = 0;

	while (is_digit(peek(p))) {
		value = value * 10 + (uint64_t)(next_char(p) - '0');
		if (value > UINT32_MAX)
			parser_fail(p);
	}
	return value;
}

struct str parse_bytes(struct parser *p, uint64_t count)
{
	const char *start = p->pos;

	if (count > unparsed(p).len)
		return parser_fail(p)->text;
	p->pos += (size_t)count;
	return str_between(start, p->pos);
}

struct node *make_node(struct parser *p, enum node_kind kind, const struct node *first, const struct node *second)
{
	struct node *node;

	if (p->nodes.count == p->node_limit)
		return parser_fail(p);
	node = &p->nodes.items[p->nodes.count++];
	*node = (struct node){ .kind = kind,
			       .is_primary = kind == NODE_NAME || kind == NODE_SCOPED,
			       .child = { first, second } };
	return node;
}

struct node *make_text(struct parser *p, enum node_kind kind, struct str text)
{
	struct node *node = make_node(p, kind, NULL, NULL);

	node->text = text;
	return node;
}

struct node *make_word(struct parser *p, const char *word)
{
	return make_text(p, NODE_WORD, str_of(word));
}

struct node *make_layout(struct parser *p, const char *layout, const struct node *first, const struct node *second)
{
	struct node *node = make_node(p, NODE_LAYOUT, first, second);

	node->text = str_of(layout);
	return node;
}

struct node *with_number(struct node *node, uint64_t number)
{
	node->number = number;
	return node;
}

struct node *primary(struct node *node)
{
	node->is_primary = true;
	return node;
}

void list_append(struct parser *p, struct list_builder *list, const struct node *item)
{
	struct node *cell = make_node(p, NODE_LIST, item, NULL);

	if (list->last)
		list->last->child[1] = cell;
	else
		list->first = cell;
	list->last = cell;
}
