#include "line/where/syntax.h"

#include <ctype.h>

#include "base/escape.h"

struct parser {
	struct where_tree *tree;
	const char *at;
	unsigned depth;
	struct where_error error;
};

/* Longer ones come before those that they begin with. */
static const char *const operators[] = {
	[WHERE_EQUAL] = "==", [WHERE_UNEQUAL] = "!=", [WHERE_AT_MOST] = "<=", [WHERE_AT_LEAST] = ">=",
	[WHERE_BELOW] = "<",  [WHERE_ABOVE] = ">",    [WHERE_ANY_BITS] = "&", [WHERE_PATTERN] = "~",
};

static void fail(struct parser *p, const char *message)
{
	if (!p->error.at)
		p->error = (struct where_error){ p->at, message };
	p->at = "";
}

static bool comes_next(struct parser *p, const char *token)
{
	while (isspace((unsigned char)*p->at))
		p->at++;
	return !strncmp(p->at, token, strlen(token));
}

static bool take(struct parser *p, const char *token)
{
	bool found = comes_next(p, token);

	p->at += found ? strlen(token) : 0;
	return found;
}

static struct where_node *new_node(struct parser *p, enum where_op op, struct where_node *first)
{
	struct where_node *node = arena_alloc(&p->tree->arena, sizeof *node);

	*node = (struct where_node){ .op = op, .first = first };
	return node;
}

static struct str take_quoted(struct parser *p)
{
	const char *start = p->at + 1, *end = strchr(start, *p->at);

	if (!end) {
		fail(p, "this quote is never closed");
		return str_of("");
	}
	p->at = end + 1;
	return str_between(start, end);
}

static struct str take_bare(struct parser *p)
{
	const char *start = p->at;

	while (*p->at && !isspace((unsigned char)*p->at) && !strchr("()&|", *p->at))
		p->at++;
	if (p->at == start || strchr("=<>~", *start)) {
		p->at = start;
		fail(p, "expected a value");
		return str_of("");
	}
	return str_between(start, p->at);
}

static void parse_operand(struct parser *p, struct where_node *test)
{
	struct str written;
	bool is_quoted;
	char *text;

	is_quoted = comes_next(p, "\"") || comes_next(p, "'");
	test->value_at = p->at;
	written = is_quoted ? take_quoted(p) : take_bare(p);
	text = arena_alloc(&p->tree->arena, written.len + 1);
	test->text = str_between(text, unescape(text, written));
	test->is_number = number_parse(test->text, &test->number);
}

static struct where_node *parse_test(struct parser *p)
{
	struct where_node *test = new_node(p, WHERE_EQUAL, NULL);

	*ARRAY_ADD(&p->tree->tests) = test;
	test->key_name.data = p->at;
	for (; isalnum((unsigned char)*p->at) || *p->at == '_'; p->at++)
		test->key_name.len++;
	if (!test->key_name.len)
		fail(p, "expected a key");
	while (test->op < WHERE_PRESENT && (comes_next(p, "&&") || !take(p, operators[test->op])))
		test->op++;
	if (test->op != WHERE_PRESENT)
		parse_operand(p, test);
	else if (comes_next(p, "="))
		fail(p, "equality is ==");
	else if (comes_next(p, "!~"))
		fail(p, "write !(KEY ~ PATTERN)");
	return test;
}

static struct where_node *parse_list(struct parser *p, enum where_op op);

static struct where_node *parse_unary(struct parser *p)
{
	struct where_node *node;

	if (++p->depth > WHERE_DEPTH_LIMIT)
		fail(p, "this is nested deeper than the limit of " STRING_OF(WHERE_DEPTH_LIMIT));
	if (take(p, "!")) {
		node = new_node(p, WHERE_NOT, parse_unary(p));
	} else if (take(p, "(")) {
		node = parse_list(p, WHERE_OR);
		if (!take(p, ")"))
			fail(p, "expected &&, || or )");
	} else {
		node = parse_test(p);
	}
	p->depth--;
	return node;
}

/* Operands joined by ||, each of which is operands joined by &&. */
static struct where_node *parse_list(struct parser *p, enum where_op op)
{
	struct where_node *first = NULL, **link = &first;

	do {
		*link = op == WHERE_OR ? parse_list(p, WHERE_AND) : parse_unary(p);
		link = &(*link)->next;
	} while (take(p, op == WHERE_OR ? "||" : "&&"));
	return first->next ? new_node(p, op, first) : first;
}

struct where_error where_parse(struct where_tree *tree, const char *expression)
{
	struct parser p = { .tree = tree, .at = expression };

	tree->root = parse_list(&p, WHERE_OR);
	if (*p.at)
		fail(&p, "expected && or ||; text with blanks or brackets needs quotes");
	return p.error;
}

void where_tree_free(struct where_tree *tree)
{
	for (size_t i = 0; i < tree->tests.count; i++)
		free(tree->tests.items[i]->verdicts.data);
	free(tree->tests.items);
	arena_free(&tree->arena);
}
