/* The operators, for the names of functions and for expressions. */
#include "demangle/itanium/itanium.h"

static const struct node *arguments(struct parser *p)
{
	return parse_list(p, itanium_expression, 'E');
}

/* A function is shown by its name alone. */
static const struct node *callee(struct parser *p)
{
	const struct node *function = itanium_expression(p);

	return function->kind == NODE_ENCODING ? function->child[0] : function;
}

/* A member function is shown by its name alone. */
static const struct node *addressed(struct parser *p)
{
	const struct node *object = itanium_expression(p);

	if (object->kind == NODE_ENCODING && object->child[0]->kind == NODE_SCOPED && !object->child[1]->number)
		return object->child[0];
	return object;
}

static const struct node *converted(struct parser *p)
{
	return take(p, '_') ? primary(make_layout(p, "(%1)", arguments(p), NULL)) : itanium_expression(p);
}

static const struct node *placement(struct parser *p)
{
	const struct node *list = parse_list(p, itanium_expression, '_');

	return list ? make_layout(p, "(%1) ", list, NULL) : NULL;
}

/* Of a new expression. */
static const struct node *initializer(struct parser *p)
{
	if (take(p, 'E'))
		return NULL;
	return take_code(p, "pi") ? make_layout(p, "(%1)", arguments(p), NULL) : itanium_expression(p);
}

/* The value after a designator, or another designator. */
static const struct node *designated(struct parser *p)
{
	if (peek(p) == 'd' && is_one_of(peek_at(p, 1), "ixX"))
		return itanium_expression(p);
	return make_layout(p, "=%a", itanium_expression(p), NULL);
}

static const struct node *pack_size(struct parser *p)
{
	const struct node *expansion = make_node(p, NODE_EXPANSION, itanium_expression(p), NULL);

	return make_node(p, NODE_PACK_SIZE, make_node(p, NODE_LIST, expansion, NULL), NULL);
}

static const struct node *item_count(struct parser *p)
{
	return make_node(p, NODE_PACK_SIZE, parse_list(p, itanium_template_arg, 'E'), NULL);
}

/* clang-format off */
#define PREFIX(code, symbol) { code, symbol, symbol "%a", { itanium_expression } }
#define BINARY(code, symbol) { code, symbol, "%a" symbol "%b", { itanium_expression, itanium_expression } }
/* clang-format on */

/* Sorted by code. */
static const struct cxx_operator {
	char code[3];
	const char *symbol; /* NULL if no function can be named after it */
	const char *layout;
	production *operands[NODE_CHILDREN];
} operators[] = {
	BINARY("aN", "&="),
	BINARY("aS", "="),
	BINARY("aa", "&&"),
	{ "ad", "&", "&%a", { addressed } },
	BINARY("an", "&"),
	{ "at", NULL, "alignof (%1)", { itanium_type } },
	{ "aw", "co_await", "co_await %a", { itanium_expression } },
	{ "az", NULL, "alignof %a", { itanium_expression } },
	{ "cc", NULL, "const_cast<%1>(%2)", { itanium_type, itanium_expression } },
	{ "cl", "()", "%a(%2)", { callee, arguments } },
	BINARY("cm", ","),
	PREFIX("co", "~"),
	{ "cv", NULL, "(%1)%b", { itanium_type, converted } },
	BINARY("dV", "/="),
	{ "dX", NULL, "[%1 ... %2]%3", { itanium_expression, itanium_expression, designated } },
	{ "da", "delete[]", "delete[] %a", { itanium_expression } },
	{ "dc", NULL, "dynamic_cast<%1>(%2)", { itanium_type, itanium_expression } },
	PREFIX("de", "*"),
	{ "di", NULL, ".%1%2", { itanium_expression, designated } },
	{ "dl", "delete", "delete %a", { itanium_expression } },
	BINARY("ds", ".*"),
	BINARY("dt", "."),
	BINARY("dv", "/"),
	{ "dx", NULL, "[%1]%2", { itanium_expression, designated } },
	BINARY("eO", "^="),
	BINARY("eo", "^"),
	BINARY("eq", "=="),
	{ "fL", NULL, "(%b%1...%1%c)", { itanium_operator_symbol, itanium_expression, itanium_expression } },
	{ "fR", NULL, "(%b%1...%1%c)", { itanium_operator_symbol, itanium_expression, itanium_expression } },
	{ "fl", NULL, "(...%1%b)", { itanium_operator_symbol, itanium_expression } },
	{ "fr", NULL, "(%b%1...)", { itanium_operator_symbol, itanium_expression } },
	BINARY("ge", ">="),
	{ "gs", NULL, "::%1", { itanium_expression } },
	{ "gt", ">", "(%a>%b)", { itanium_expression, itanium_expression } },
	{ "il", NULL, "{%1}", { arguments } },
	{ "ix", "[]", "%a[%2]", { itanium_expression, itanium_expression } },
	BINARY("lS", "<<="),
	BINARY("le", "<="),
	BINARY("ls", "<<"),
	BINARY("lt", "<"),
	BINARY("mI", "-="),
	BINARY("mL", "*="),
	BINARY("mi", "-"),
	BINARY("ml", "*"),
	{ "mm", "--", "%a--", { itanium_expression } },
	{ "na", "new[]", "new %1%2%3", { placement, itanium_type, initializer } },
	BINARY("ne", "!="),
	PREFIX("ng", "-"),
	PREFIX("nt", "!"),
	{ "nw", "new", "new %1%2%3", { placement, itanium_type, initializer } },
	{ "nx", NULL, "noexcept(%1)", { itanium_expression } },
	BINARY("oR", "|="),
	BINARY("oo", "||"),
	BINARY("or", "|"),
	BINARY("pL", "+="),
	BINARY("pl", "+"),
	BINARY("pm", "->*"),
	{ "pp", "++", "%a++", { itanium_expression } },
	PREFIX("ps", "+"),
	BINARY("pt", "->"),
	{ "qu", "?", "%a?%b : %c", { itanium_expression, itanium_expression, itanium_expression } },
	{ "rM", "%=", "%a%%=%b", { itanium_expression, itanium_expression } },
	BINARY("rS", ">>="),
	{ "rc", NULL, "reinterpret_cast<%1>(%2)", { itanium_type, itanium_expression } },
	{ "rm", "%", "%a%%%b", { itanium_expression, itanium_expression } },
	BINARY("rs", ">>"),
	{ "sP", NULL, "%1", { item_count } },
	{ "sZ", NULL, "%1", { pack_size } },
	{ "sc", NULL, "static_cast<%1>(%2)", { itanium_type, itanium_expression } },
	BINARY("ss", "<=>"),
	{ "st", NULL, "sizeof (%1)", { itanium_type } },
	{ "sz", NULL, "sizeof %a", { itanium_expression } },
	{ "te", NULL, "typeid (%1)", { itanium_expression } },
	{ "ti", NULL, "typeid (%1)", { itanium_type } },
	{ "tl", NULL, "%1{%2}", { itanium_type, arguments } },
	{ "tr", NULL, "throw", { NULL } },
	{ "tw", NULL, "throw %a", { itanium_expression } },
};

static int compare_codes(const void *code, const void *op)
{
	return memcmp(code, ((const struct cxx_operator *)op)->code, 2);
}

/* Takes the operator's code, if one is next. Otherwise NULL. */
static const struct cxx_operator *take_operator(struct parser *p)
{
	const char code[2] = { peek(p), peek_at(p, 1) };
	const struct cxx_operator *op = bsearch(code, operators, COUNT_OF(operators), sizeof *operators, compare_codes);

	if (op)
		p->pos += sizeof code;
	return op;
}

const struct node *itanium_operator_symbol(struct parser *p)
{
	const struct cxx_operator *op = take_operator(p);

	return op && op->symbol ? make_word(p, op->symbol) : parser_fail(p);
}

const struct node *itanium_operation(struct parser *p)
{
	const struct cxx_operator *op = take_operator(p);
	struct node *node;

	if (!op)
		return parser_fail(p);
	node = make_layout(p, op->layout, NULL, NULL);
	node->is_primary = !strcmp(op->code, "il") || !strcmp(op->code, "tl");
	for (size_t i = 0; i < NODE_CHILDREN && op->operands[i]; i++)
		node->child[i] = op->operands[i](p);
	return op->operands[0] == itanium_operator_symbol ? make_node(p, NODE_FOLD, node, NULL) : node;
}
