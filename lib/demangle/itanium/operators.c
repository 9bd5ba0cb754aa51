#include "demangle/itanium/operators.h"

/* clang-format off */
#define PREFIX(code, symbol) { code, symbol, symbol "%a", { OPERAND_EXPRESSION } }
#define BINARY(code, symbol) { code, symbol, "%a" symbol "%b", { OPERAND_EXPRESSION, OPERAND_EXPRESSION } }
/* clang-format on */

/* Sorted by code. */
static const struct cxx_operator operators[] = {
	BINARY("aN", "&="),
	BINARY("aS", "="),
	BINARY("aa", "&&"),
	{ "ad", "&", "&%a", { OPERAND_ADDRESSED } },
	BINARY("an", "&"),
	{ "at", NULL, "alignof (%1)", { OPERAND_TYPE } },
	{ "aw", "co_await", "co_await %a", { OPERAND_EXPRESSION } },
	{ "az", NULL, "alignof %a", { OPERAND_EXPRESSION } },
	{ "cc", NULL, "const_cast<%1>(%2)", { OPERAND_TYPE, OPERAND_EXPRESSION } },
	{ "cl", "()", "%a(%2)", { OPERAND_CALLEE, OPERAND_ARGUMENTS } },
	BINARY("cm", ","),
	PREFIX("co", "~"),
	{ "cv", NULL, "(%1)%b", { OPERAND_TYPE, OPERAND_CONVERTED } },
	BINARY("dV", "/="),
	{ "dX", NULL, "[%1 ... %2]%3", { OPERAND_EXPRESSION, OPERAND_EXPRESSION, OPERAND_DESIGNATED } },
	{ "da", "delete[]", "delete[] %a", { OPERAND_EXPRESSION } },
	{ "dc", NULL, "dynamic_cast<%1>(%2)", { OPERAND_TYPE, OPERAND_EXPRESSION } },
	PREFIX("de", "*"),
	{ "di", NULL, ".%1%2", { OPERAND_EXPRESSION, OPERAND_DESIGNATED } },
	{ "dl", "delete", "delete %a", { OPERAND_EXPRESSION } },
	BINARY("ds", ".*"),
	BINARY("dt", "."),
	BINARY("dv", "/"),
	{ "dx", NULL, "[%1]%2", { OPERAND_EXPRESSION, OPERAND_DESIGNATED } },
	BINARY("eO", "^="),
	BINARY("eo", "^"),
	BINARY("eq", "=="),
	{ "fL", NULL, "(%b%1...%1%c)", { OPERAND_OPERATOR, OPERAND_EXPRESSION, OPERAND_EXPRESSION } },
	{ "fR", NULL, "(%b%1...%1%c)", { OPERAND_OPERATOR, OPERAND_EXPRESSION, OPERAND_EXPRESSION } },
	{ "fl", NULL, "(...%1%b)", { OPERAND_OPERATOR, OPERAND_EXPRESSION } },
	{ "fr", NULL, "(%b%1...)", { OPERAND_OPERATOR, OPERAND_EXPRESSION } },
	BINARY("ge", ">="),
	{ "gs", NULL, "::%1", { OPERAND_EXPRESSION } },
	{ "gt", ">", "(%a>%b)", { OPERAND_EXPRESSION, OPERAND_EXPRESSION } },
	{ "il", NULL, "{%1}", { OPERAND_ARGUMENTS } },
	{ "ix", "[]", "%a[%2]", { OPERAND_EXPRESSION, OPERAND_EXPRESSION } },
	BINARY("lS", "<<="),
	BINARY("le", "<="),
	BINARY("ls", "<<"),
	BINARY("lt", "<"),
	BINARY("mI", "-="),
	BINARY("mL", "*="),
	BINARY("mi", "-"),
	BINARY("ml", "*"),
	{ "mm", "--", "%a--", { OPERAND_EXPRESSION } },
	{ "na", "new[]", "new %1%2%3", { OPERAND_PLACEMENT, OPERAND_TYPE, OPERAND_INITIALIZER } },
	BINARY("ne", "!="),
	PREFIX("ng", "-"),
	PREFIX("nt", "!"),
	{ "nw", "new", "new %1%2%3", { OPERAND_PLACEMENT, OPERAND_TYPE, OPERAND_INITIALIZER } },
	{ "nx", NULL, "noexcept(%1)", { OPERAND_EXPRESSION } },
	BINARY("oR", "|="),
	BINARY("oo", "||"),
	BINARY("or", "|"),
	BINARY("pL", "+="),
	BINARY("pl", "+"),
	BINARY("pm", "->*"),
	{ "pp", "++", "%a++", { OPERAND_EXPRESSION } },
	PREFIX("ps", "+"),
	BINARY("pt", "->"),
	{ "qu", "?", "%a?%b : %c", { OPERAND_EXPRESSION, OPERAND_EXPRESSION, OPERAND_EXPRESSION } },
	{ "rM", "%=", "%a%%=%b", { OPERAND_EXPRESSION, OPERAND_EXPRESSION } },
	BINARY("rS", ">>="),
	{ "rc", NULL, "reinterpret_cast<%1>(%2)", { OPERAND_TYPE, OPERAND_EXPRESSION } },
	{ "rm", "%", "%a%%%b", { OPERAND_EXPRESSION, OPERAND_EXPRESSION } },
	BINARY("rs", ">>"),
	{ "sP", NULL, "%1", { OPERAND_PACK_ITEMS } },
	{ "sZ", NULL, "%1", { OPERAND_PACK } },
	{ "sc", NULL, "static_cast<%1>(%2)", { OPERAND_TYPE, OPERAND_EXPRESSION } },
	BINARY("ss", "<=>"),
	{ "st", NULL, "sizeof (%1)", { OPERAND_TYPE } },
	{ "sz", NULL, "sizeof %a", { OPERAND_EXPRESSION } },
	{ "te", NULL, "typeid (%1)", { OPERAND_EXPRESSION } },
	{ "ti", NULL, "typeid (%1)", { OPERAND_TYPE } },
	{ "tl", NULL, "%1{%2}", { OPERAND_TYPE, OPERAND_ARGUMENTS } },
	{ "tr", NULL, "throw", { OPERAND_NONE } },
	{ "tw", NULL, "throw %a", { OPERAND_EXPRESSION } },
};

static int compare_codes(const void *code, const void *op)
{
	return memcmp(code, ((const struct cxx_operator *)op)->code, 2);
}

const struct cxx_operator *itanium_operator(struct parser *p)
{
	const char code[2] = { peek(p), peek_at(p, 1) };
	const struct cxx_operator *op = bsearch(code, operators, COUNT_OF(operators), sizeof *operators, compare_codes);

	if (op)
		p->pos += sizeof code;
	return op;
}
