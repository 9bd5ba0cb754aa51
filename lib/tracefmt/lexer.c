#include "tracefmt/lexer.h"

#include "base/mem.h"

#define QUOTE_TRIES 16

struct lexer {
	struct str rest;
	unsigned long_size;
	char *strings; /* room for them all, in order, so that neighbours join by themselves */
	ARRAY(struct token) tokens;
	ARRAY(size_t) open;
};

static char take(struct str *text)
{
	char c = text->data[0];

	*text = str_from(*text, 1);
	return c;
}

static uint64_t take_digits(struct str *text, unsigned base, size_t most)
{
	uint64_t number = 0;

	for (; most && text->len && hex_digit(text->data[0]) < base; most--)
		number = number * base + hex_digit(take(text));
	return number;
}

static char take_character(struct str *text)
{
	static const char letters[] = "abefnrtv", codes[] = "\a\b\033\f\n\r\t\v";
	const char *letter;
	char c = take(text);

	if (c != '\\' || !text->len)
		return c;
	if (hex_digit(text->data[0]) < 8)
		return (char)take_digits(text, 8, 3);
	c = take(text);
	if (c == 'x')
		return (char)take_digits(text, 16, 2);
	letter = c ? strchr(letters, c) : NULL;
	if (letter)
		c = codes[letter - letters];
	return c;
}

static struct token *add(struct lexer *l, enum token_kind kind, struct str text)
{
	struct token *token = ARRAY_ADD(&l->tokens);

	*token = (struct token){ .kind = kind, .text = text };
	return token;
}

static void add_to_string(struct lexer *l, const char *start)
{
	if (!l->tokens.count || l->tokens.items[l->tokens.count - 1].kind != TOKEN_STRING)
		add(l, TOKEN_STRING, (struct str){ start, 0 });
	l->tokens.items[l->tokens.count - 1].text.len += (size_t)(l->strings - start);
}

static bool lex_quoted(struct lexer *l)
{
	char quote = take(&l->rest), *start = l->strings;
	struct token *token;

	while (l->rest.len && l->rest.data[0] != quote)
		*l->strings++ = take_character(&l->rest);
	if (!l->rest.len)
		return false;
	take(&l->rest);
	if (quote == '"') {
		add_to_string(l, start);
		return true;
	}
	token = add(l, TOKEN_NUMBER, (struct str){ start, 1 });
	token->type = CTYPE_INT;
	token->number = (uint8_t)*start;
	return true;
}

/* A constant has the first type, from that of its suffix on, that can hold it. */
static void lex_number(struct lexer *l, struct str text)
{
	struct token *token = add(l, TOKEN_NUMBER, text);
	int letter = text.len > 1 && text.data[0] == '0' ? text.data[1] | 0x20 : 0;
	unsigned base = letter == 'x' ? 16 : letter == 'b' ? 2 : text.data[0] == '0' ? 8 : 10, longs = 0, size;
	bool is_unsigned = false;

	text = str_from(text, base == 16 || base == 2 ? 2 : 0);
	token->number = take_digits(&text, base, SIZE_MAX);
	while (text.len) {
		letter = take(&text) | 0x20;
		is_unsigned |= letter == 'u';
		longs += letter == 'l';
	}
	size = longs > 1 ? 8 : longs ? l->long_size : 4;
	if (token->number > (base == 10 && !is_unsigned ? INT32_MAX : UINT32_MAX))
		size = 8;
	token->type = ctype_unsigned(size);
	token->type.is_signed = !is_unsigned && token->number < BIT(size * 8 - 1);
}

static bool lex_mark(struct lexer *l)
{
	static const char pairs[][3] = { "->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||" };
	struct str text = { l->rest.data, 1 };
	char c = text.data[0];

	for (size_t i = 0; i < COUNT_OF(pairs) && l->rest.len > 1; i++)
		if (!memcmp(text.data, pairs[i], 2))
			text.len = 2;
	l->rest = str_from(l->rest, text.len);
	if (c == '(' || c == '[' || c == '{') {
		*ARRAY_ADD(&l->open) = l->tokens.count;
	} else if (c == ')' || c == ']' || c == '}') {
		size_t opener;

		if (!l->open.count)
			return false;
		opener = l->open.items[--l->open.count];
		l->tokens.items[opener].number = l->tokens.count - opener;
	}
	add(l, TOKEN_MARK, text);
	return true;
}

static bool lex_token(struct lexer *l)
{
	struct str word = { l->rest.data, name_length(l->rest) };
	char c = l->rest.data[0];

	if (c == '"' || c == '\'')
		return lex_quoted(l);
	if (!word.len && (uint8_t)c > ' ')
		return lex_mark(l);
	if (is_digit(c))
		lex_number(l, word);
	else if (word.len)
		add(l, TOKEN_NAME, word);
	l->rest = str_from(l->rest, word.len ? word.len : 1);
	return true;
}

/* `first`, if it has data, is the inside of a string that comes before the text. */
static const struct token *lex_after(struct str first, struct str text, unsigned long_size, struct arena *arena)
{
	struct lexer l = { .rest = text,
			   .long_size = long_size,
			   .strings = arena_alloc(arena, first.len + text.len + 1) };
	const char *start = l.strings;
	struct token *tokens = NULL;
	bool valid = true;

	while (first.len)
		*l.strings++ = take_character(&first);
	if (first.data)
		add_to_string(&l, start);
	while (valid && l.rest.len)
		valid = lex_token(&l) && l.tokens.count <= TOKENS_MAX;
	if (valid && !l.open.count) {
		add(&l, TOKEN_END, str_of(""));
		tokens = arena_alloc(arena, l.tokens.count * sizeof *tokens);
		memcpy(tokens, l.tokens.items, l.tokens.count * sizeof *tokens);
	}
	free(l.tokens.items);
	free(l.open.items);
	return tokens;
}

const struct token *lex(struct str text, unsigned long_size, struct arena *arena)
{
	return lex_after((struct str){ NULL, 0 }, text, long_size, arena);
}

const struct token *lex_print(struct str text, unsigned long_size, struct arena *arena)
{
	const struct token *tokens = lex(text, long_size, arena);
	unsigned tries = 0;

	if (tokens && tokens->kind == TOKEN_STRING && (tokens[1].kind == TOKEN_END || token_is(&tokens[1], ",")))
		return tokens;
	/* The string ends at the first quote that leaves a well-formed list of arguments. */
	tokens = NULL;
	for (size_t i = 1; i < text.len && text.data[0] == '"' && !tokens && tries < QUOTE_TRIES; i++) {
		if (text.data[i] != '"' || (i + 1 < text.len && text.data[i + 1] != ','))
			continue;
		tokens = lex_after((struct str){ text.data + 1, i - 1 }, str_from(text, i + 1), long_size, arena);
		tries++;
	}
	return tokens;
}
