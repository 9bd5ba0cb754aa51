/* The text after "print fmt:" as C tokens. */
#ifndef TRACEFMT_LEXER_H
#define TRACEFMT_LEXER_H

#include "base/arena.h"
#include "tracefmt/ctype.h"

#define TOKENS_MAX 65536

enum token_kind { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_MARK };

struct token {
	enum token_kind kind;
	struct ctype type;
	uint64_t number; /* for an opening bracket, how many tokens later it closes */
	struct str text; /* a string's is unescaped, and joined with its neighbours */
};

/* Ends with TOKEN_END. NULL if a quote or bracket is not closed, or there are too many tokens. */
const struct token *lex(struct str text, unsigned long_size, struct arena *arena);
/* The same for text that opens with a format string, whose inner quotes the kernel leaves bare. */
const struct token *lex_print(struct str text, unsigned long_size, struct arena *arena);

static inline bool is_name_byte(char c)
{
	return is_letter(c) || is_digit(c) || c == '_';
}

static inline size_t name_length(struct str text)
{
	size_t len = 0;

	while (len < text.len && is_name_byte(text.data[len]))
		len++;
	return len;
}

/* The names are separated by blanks. */
static inline bool name_is_among(struct str name, const char *names)
{
	for (struct str rest = str_of(names); rest.len;)
		if (str_equal(str_split(&rest, ' '), name))
			return true;
	return false;
}

static inline bool text_mentions(struct str text, const char *word)
{
	return text.len && memmem(text.data, text.len, word, strlen(word));
}

static inline bool token_is(const struct token *token, const char *text)
{
	return (token->kind == TOKEN_MARK || token->kind == TOKEN_NAME) && token->text.data[0] == text[0] &&
	       str_is(token->text, text);
}

/* The token after this one, or after the whole group if this one opens a bracket. */
static inline const struct token *token_after(const struct token *token)
{
	return token + 1 + (token->kind == TOKEN_MARK ? (size_t)token->number : 0);
}

#endif
