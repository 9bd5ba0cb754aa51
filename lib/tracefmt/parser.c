#include "tracefmt/parser.h"

#include "tracefmt/lexer.h"
#include "tracefmt/names.h"

#define LOCALS_MAX 64

/* A variable of a statement expression, or a known function's argument: its expression stands in for it. */
struct local {
	struct str name;
	const struct expr *node;
	const struct local *outer;
	unsigned count;
};

/* Reads the tokens from `at` up to `end`. Each bracket and argument gets a parser of its own. */
struct parser {
	struct expr_scope *scope;
	const struct token *at, *end;
	const struct local *locals;
	unsigned depth;
	bool failed;
};

static const struct expr *parse_expression(struct parser *p);
static const struct expr *parse_unary(struct parser *p);

static const struct expr *fail(struct parser *p)
{
	p->failed = true;
	p->at = p->end;
	return &unknown_node;
}

static bool sees(const struct parser *p, const char *text)
{
	return p->at < p->end && token_is(p->at, text);
}

static bool sees_kind(const struct parser *p, enum token_kind kind)
{
	return p->at < p->end && p->at->kind == kind;
}

static bool accept(struct parser *p, const char *text)
{
	bool seen = sees(p, text);

	p->at += seen;
	return seen;
}

static struct parser part(const struct parser *p, const struct token *from, const struct token *to)
{
	return (struct parser){ p->scope, from, to, p->locals, p->depth + 1, false };
}

/* Steps over the bracket that opens here, and returns a parser for its inside. */
static struct parser take_group(struct parser *p)
{
	const struct token *opener = p->at;

	p->at = token_after(opener);
	return part(p, opener + 1, p->at - 1);
}

static struct parser take_until(struct parser *p, const char *separator)
{
	const struct token *from = p->at;
	struct parser taken;

	while (p->at < p->end && !token_is(p->at, separator))
		p->at = token_after(p->at);
	taken = part(p, from, p->at);
	accept(p, separator);
	return taken;
}

static const struct expr *parse_whole(struct parser p)
{
	const struct expr *node = parse_expression(&p);

	return p.failed || p.at < p.end ? &unknown_node : node;
}

static const struct expr *parse_items(struct parser p, enum expr_kind kind, struct str name)
{
	const struct expr **items;
	size_t count = 0;

	for (struct parser counter = p; counter.at < counter.end; take_until(&counter, ","))
		count++;
	items = arena_alloc(&p.scope->arena, count * sizeof(void *));
	for (size_t i = 0; i < count; i++)
		items[i] = parse_whole(take_until(&p, ","));
	return tree_group(p.scope, kind, name, items, count);
}

static bool sees_typeof(const struct parser *p)
{
	return (sees(p, "typeof") || sees(p, "__typeof__")) && p->at + 1 < p->end && token_is(p->at + 1, "(");
}

/* Whether all the tokens are a type. One that is a lone unknown name counts only if `may_guess`. */
static bool parse_type(struct parser p, bool may_guess, struct ctype *type)
{
	unsigned long_size = p.scope->kernel->long_size;
	struct type_words words = { 0 };
	bool is_type = may_guess;

	if (!sees_kind(&p, TOKEN_NAME) || p.depth > NESTING_MAX)
		return false;
	if (sees_typeof(&p)) {
		struct parser inside = (p.at++, take_group(&p));

		if (!parse_type(inside, false, type))
			*type = parse_whole(inside)->type;
		is_type = true;
	} else {
		for (; sees_kind(&p, TOKEN_NAME); p.at++)
			is_type |= type_words_add(&words, p.at->text, long_size);
		*type = type_words_result(&words, long_size);
	}
	for (; accept(&p, "*"); accept(&p, "const")) {
		*type = ctype_pointer_to(*type, long_size);
		is_type = true;
	}
	return is_type && p.at == p.end;
}

/* ({ TYPE NAME = VALUE; ...; RESULT; }), which is what min() and its kin become. */
static const struct expr *parse_statements(struct parser p)
{
	for (;;) {
		struct parser value = take_until(&p, ";"), declared;
		struct local *local;
		struct ctype type;

		if (p.at == p.end)
			return parse_whole(value);
		declared = take_until(&value, "=");
		if (declared.at == declared.end || (p.locals && p.locals->count == LOCALS_MAX))
			return &unknown_node;
		declared.end--;
		if (!parse_type(declared, true, &type))
			return &unknown_node;
		local = arena_alloc(&p.scope->arena, sizeof *local);
		*local = (struct local){ declared.end->text, tree_cast(p.scope, type, parse_whole(value)), p.locals,
					 p.locals ? p.locals->count + 1 : 1 };
		p.locals = local;
	}
}

static const struct expr *expand(const struct parser *p, const char *expression, const struct expr *argument)
{
	const struct local x = { str_of("x"), argument, NULL, 1 };
	const struct token *tokens = lex(str_of(expression), p->scope->kernel->long_size, &p->scope->arena);
	struct parser inside = part(p, tokens, tokens);

	while (inside.end->kind != TOKEN_END)
		inside.end++;
	inside.locals = &x;
	return parse_whole(inside);
}

static const struct expr *parse_call(struct parser *p, struct str name)
{
	struct parser inside = take_group(p);
	struct expr_scope *s = p->scope;
	const char *expression = known_function(name);
	struct local field = { .outer = p->locals, .count = p->locals ? p->locals->count : 0 };
	const struct expr *call, *first, *expanded;

	/* These name their field without REC. */
	if ((str_starts(name, "__get_") || str_is(name, "__print_dynamic_array")) && sees_kind(&inside, TOKEN_NAME) &&
	    (inside.at + 1 == inside.end || token_is(inside.at + 1, ","))) {
		field.name = inside.at->text;
		field.node = tree_field(s, field.name);
		inside.locals = &field;
	}
	call = parse_items(inside, EXPR_CALL, name);
	first = node_item(call, 0);
	if (str_is(name, "__get_dynamic_array_len") || str_is(name, "__get_rel_dynamic_array_len"))
		return tree_property(s, EXPR_LENGTH, first);
	if (str_is(name, "__has"))
		return tree_property(s, EXPR_PRESENT, first);
	if (str_is(name, "__builtin_choose_expr"))
		return first->kind == EXPR_NUMBER ? node_item(call, first->number ? 1 : 2) : &unknown_node;
	if (str_is(name, "__swap_bytes"))
		return tree_operation(s, DO_SWAP_BYTES, first, node_item(call, 1));
	if (str_is(name, "__trailing_zeros"))
		return tree_operation(s, DO_TRAILING_ZEROS, first, node_item(call, 1));
	expanded = expression ? expand(p, expression, first) : &unknown_node;
	return expanded == &unknown_node && !str_starts(name, "__get_str") ? call : expanded;
}

static const struct expr *parse_name(struct parser *p)
{
	struct str name = p->at++->text;
	uint64_t number;

	if (sees(p, "("))
		return parse_call(p, name);
	for (const struct local *local = p->locals; local; local = local->outer)
		if (str_equal(local->name, name))
			return local->node;
	if (!traced_kernel_find_constant(p->scope->kernel, name, p->scope->description->print, &number))
		return &unknown_node;
	/* Some architectures name the array of struct page itself. */
	if (str_is(name, "vmemmap"))
		return expand(p, "(struct page *)x", tree_number(p->scope, number, ctype_unsigned(8)));
	return tree_number(p->scope, number, number == fit(number, 4, true) ? CTYPE_INT : ctype_unsigned(8));
}

/* REC->name, or (REC)->name. REC->ent.pid is the common field. */
static const struct expr *parse_field(struct parser *p)
{
	const struct token *arrow = token_after(p->at);
	bool is_rec = sees(p, "REC") || (sees(p, "(") && arrow == p->at + 3 && token_is(p->at + 1, "REC"));

	if (!is_rec || arrow + 1 >= p->end || !token_is(arrow, "->"))
		return NULL;
	p->at = arrow + 2;
	if (token_is(arrow + 1, "ent") && sees(p, ".") && p->at + 1 < p->end && token_is(p->at + 1, "pid")) {
		p->at += 2;
		return tree_field(p->scope, str_of("common_pid"));
	}
	return tree_field(p->scope, arrow[1].text);
}

static const struct expr *parse_primary(struct parser *p)
{
	const struct token *token = p->at;
	const struct expr *field = parse_field(p);
	struct parser inside;

	if (field)
		return field;
	if (token->kind == TOKEN_NAME)
		return parse_name(p);
	if (sees(p, "{"))
		return parse_items(take_group(p), EXPR_LIST, token->text);
	if (sees(p, "(")) {
		inside = take_group(p);
		return sees(&inside, "{") ? parse_statements(take_group(&inside)) : parse_whole(inside);
	}
	p->at++;
	if (token->kind == TOKEN_STRING)
		return tree_string(p->scope, token->text);
	return token->kind == TOKEN_NUMBER ? tree_number(p->scope, token->number, token->type) : fail(p);
}

static const struct expr *parse_postfix(struct parser *p)
{
	const struct expr *node = parse_primary(p);

	for (;;) {
		if (sees(p, "[")) {
			node = tree_load(p->scope, tree_operation(p->scope, DO_ADD, node, parse_whole(take_group(p))));
		} else if (accept(p, ".") || accept(p, "->")) {
			/* No struct's layout is known, except that ktime_t once wrapped a number. */
			node = sees(p, "tv64") ? node : &unknown_node;
			p->at += sees_kind(p, TOKEN_NAME);
		} else {
			return node;
		}
	}
}

static const struct expr *parse_sizeof(struct parser *p)
{
	struct parser rest = *p, inside;
	struct ctype type, size_type = ctype_unsigned(p->scope->kernel->long_size);
	const struct expr *node;

	if (sees(p, "(")) {
		inside = take_group(&rest);
		if (parse_type(inside, false, &type)) {
			*p = rest;
			return type.size ? tree_number(p->scope, type.size, size_type) : &unknown_node;
		}
		/* A check at build time, which adds 0 where it holds. */
		if (accept(&inside, "struct") && sees(&inside, "{")) {
			*p = rest;
			return tree_number(p->scope, 0, size_type);
		}
	}
	node = parse_unary(p);
	if (node->kind == EXPR_FIELD && p->scope->description->fields[node->number].placement == PLACE_ARRAY)
		return tree_number(p->scope, p->scope->description->fields[node->number].size, size_type);
	return node->type.size ? tree_number(p->scope, node->type.size, size_type) : &unknown_node;
}

/* NULL if the bracket that opens here is not a cast. */
static const struct expr *parse_cast(struct parser *p)
{
	struct parser rest = *p, inside = take_group(&rest);
	bool operand_follows = sees(&rest, "(") || (rest.at < rest.end && rest.at->kind != TOKEN_MARK);
	struct ctype type;

	if (!parse_type(inside, operand_follows, &type))
		return NULL;
	*p = rest;
	if (!sees(p, "{"))
		return tree_cast(p->scope, type, parse_unary(p));
	/* (ktime_t){ .tv64 = VALUE } */
	inside = take_group(p);
	take_until(&inside, "=");
	return tree_cast(p->scope, type, parse_whole(inside));
}

static const struct expr *parse_prefixed(struct parser *p)
{
	struct expr_scope *s = p->scope;
	const struct expr *cast = sees(p, "(") ? parse_cast(p) : NULL;

	if (cast)
		return cast;
	if (accept(p, "-"))
		return tree_operation(s, DO_SUBTRACT, tree_number(s, 0, CTYPE_INT), parse_unary(p));
	if (accept(p, "~"))
		return tree_operation(s, DO_XOR, tree_number(s, UINT64_MAX, CTYPE_INT), parse_unary(p));
	if (accept(p, "!"))
		return tree_operation(s, DO_EQUAL, parse_unary(p), tree_number(s, 0, CTYPE_INT));
	if (accept(p, "+"))
		return parse_unary(p);
	if (accept(p, "*"))
		return tree_load(s, parse_unary(p));
	if (accept(p, "&"))
		return tree_address(s, parse_unary(p));
	return accept(p, "sizeof") ? parse_sizeof(p) : parse_postfix(p);
}

static const struct expr *parse_unary(struct parser *p)
{
	const struct expr *node;

	if (p->at == p->end || p->depth > NESTING_MAX)
		return fail(p);
	p->depth++;
	node = parse_prefixed(p);
	p->depth--;
	return node;
}

enum { LEVEL_EITHER = 1, LEVEL_BOTH };

static const struct binary {
	const char *mark;
	unsigned level;
	enum c_operator operation;
} binaries[] = {
	{ "||", LEVEL_EITHER, DO_OR },
	{ "&&", LEVEL_BOTH, DO_AND },
	{ "|", 3, DO_OR },
	{ "^", 4, DO_XOR },
	{ "&", 5, DO_AND },
	{ "==", 6, DO_EQUAL },
	{ "!=", 6, DO_UNEQUAL },
	{ "<", 7, DO_LESS },
	{ ">", 7, DO_GREATER },
	{ "<=", 7, DO_AT_MOST },
	{ ">=", 7, DO_AT_LEAST },
	{ "<<", 8, DO_SHIFT_LEFT },
	{ ">>", 8, DO_SHIFT_RIGHT },
	{ "+", 9, DO_ADD },
	{ "-", 9, DO_SUBTRACT },
	{ "*", 10, DO_MULTIPLY },
	{ "/", 10, DO_DIVIDE },
	{ "%", 10, DO_REMAINDER },
};

static const struct binary *accept_binary(struct parser *p, unsigned above)
{
	for (size_t i = 0; i < COUNT_OF(binaries) && p->at < p->end; i++)
		if (binaries[i].level > above && accept(p, binaries[i].mark))
			return &binaries[i];
	return NULL;
}

static const struct expr *parse_binary(struct parser *p, unsigned above)
{
	struct expr_scope *s = p->scope;
	const struct expr *left = parse_unary(p);

	for (const struct binary *binary; (binary = accept_binary(p, above));) {
		const struct expr *right = parse_binary(p, binary->level);

		if (binary->level == LEVEL_EITHER)
			left = tree_choice(s, left, tree_number(s, 1, CTYPE_INT), tree_truth(s, right));
		else if (binary->level == LEVEL_BOTH)
			left = tree_choice(s, left, tree_truth(s, right), tree_number(s, 0, CTYPE_INT));
		else
			left = tree_operation(s, binary->operation, left, right);
	}
	return left;
}

static const struct expr *parse_expression(struct parser *p)
{
	const struct expr *condition = parse_binary(p, 0), *if_true, *if_false;

	if (!accept(p, "?"))
		return condition;
	p->depth++;
	if_true = sees(p, ":") ? condition : parse_expression(p);
	if_false = accept(p, ":") ? parse_expression(p) : fail(p);
	p->depth--;
	return tree_choice(p->scope, condition, if_true, if_false);
}

const struct expr *parse_print(struct expr_scope *scope, struct str text)
{
	const struct token *tokens = lex_print(text, scope->kernel->long_size, &scope->arena);
	struct parser p = { .scope = scope, .at = tokens, .end = tokens };

	if (!tokens)
		return &unknown_node;
	while (p.end->kind != TOKEN_END)
		p.end++;
	return parse_items(p, EXPR_LIST, text);
}
