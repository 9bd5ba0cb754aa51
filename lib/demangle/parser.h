/*
 * What the parsers share: reading a name, and making nodes. The first failure sticks, and ends the input.
 * From then on the nodes are meaningless, but never NULL, so only loops and the final caller need to test for it.
 */
#ifndef DEMANGLE_PARSER_H
#define DEMANGLE_PARSER_H

#include "base/mem.h"
#include "demangle/tree.h"

/* All zeros is a parser that can be started. */
struct parser {
	const char *start, *pos, *end;
	bool failed;
	unsigned depth;
	ARRAY(struct node) nodes; /* reserved at the start, so they never move */
	size_t node_limit;
	struct node spare;		      /* stands in for nodes that could not be made */
	ARRAY(const struct node *) referable; /* by back-references */

	struct {
		const struct node *class_name; /* which a constructor would repeat */
		bool in_conversion;	       /* in the type of a conversion operator */
		bool has_old_scopes, met_ambiguous_scope;
	} itanium;
};

struct list_builder {
	const struct node *first;
	struct node *last;
};

typedef const struct node *production(struct parser *p);

void parser_start(struct parser *p, struct str input);
void parser_free(struct parser *p);
struct node *parser_fail(struct parser *p);

/* Every cycle in a grammar goes through here. If true, the caller lowers `depth` again when it is done. */
bool parser_descend(struct parser *p);
/* Parses a production one level deeper. */
const struct node *parse_nested(struct parser *p, production *parse);
/* A list of them, up to and including the terminator. */
const struct node *parse_list(struct parser *p, production *parse, char terminator);
/* No digits at all count as 0. */
uint64_t parse_decimal(struct parser *p);
struct str parse_bytes(struct parser *p, uint64_t count);

struct node *make_node(struct parser *p, enum node_kind kind, const struct node *first, const struct node *second);
struct node *make_text(struct parser *p, enum node_kind kind, struct str text);
struct node *make_word(struct parser *p, const char *word);
struct node *make_layout(struct parser *p, const char *layout, const struct node *first, const struct node *second);
struct node *with_number(struct node *node, uint64_t number);
/* Marks the node as an operand that needs no parentheses. */
struct node *primary(struct node *node);
void list_append(struct parser *p, struct list_builder *list, const struct node *item);

static inline bool is_between(char c, char first, char last)
{
	return c >= first && c <= last;
}

static inline bool is_one_of(char c, const char *set)
{
	return c && strchr(set, c);
}

/* NUL past the end. */
static inline char peek_at(const struct parser *p, size_t ahead)
{
	return (char)(ahead < (size_t)(p->end - p->pos) ? p->pos[ahead] : 0);
}

static inline char peek(const struct parser *p)
{
	return peek_at(p, 0);
}

static inline struct str unparsed(const struct parser *p)
{
	return str_between(p->pos, p->end);
}

static inline char next_char(struct parser *p)
{
	if (p->pos < p->end)
		return *p->pos++;
	parser_fail(p);
	return 0;
}

static inline bool take(struct parser *p, char c)
{
	if (peek(p) != c)
		return false;
	p->pos++;
	return true;
}

static inline bool take_code(struct parser *p, const char *code)
{
	if (peek(p) != code[0] || !str_starts(unparsed(p), code))
		return false;
	p->pos += strlen(code);
	return true;
}

static inline void expect(struct parser *p, char c)
{
	if (!take(p, c))
		parser_fail(p);
}

/* The condition of a loop over items. Takes the terminator. */
static inline bool more_before(struct parser *p, char terminator)
{
	return !p->failed && !take(p, terminator);
}

#endif
