/* The one place where text from the input is made safe to print. */
#ifndef BASE_ESCAPE_H
#define BASE_ESCAPE_H

#include "base/simd.h"

/* Every style writes control characters (C1 too) and bytes that are not well-formed UTF-8 as \xHH. */
enum escape_style {
	ESCAPE_VALUE,  /* and space and backslash: a value in a record line */
	ESCAPE_ITEM,   /* and space, backslash and comma: an item of a list */
	ESCAPE_PROSE,  /* nothing else: layouts for people */
	ESCAPE_FRAME,  /* and semicolon: a name in a folded stack */
	ESCAPE_QUOTED, /* for the inside of a JSON string: JSON's escapes, and \\xHH for bytes it cannot hold */
};

/* The most that len bytes can become. */
#define ESCAPED_MAX(len) (6 * (size_t)(len))

struct escape_rule {
	char lowest, first, second; /* bytes below the one, and the two others, are escaped */
};

static inline struct escape_rule escape_rule_of(enum escape_style style)
{
	static const struct escape_rule rules[] = {
		[ESCAPE_VALUE] = { '!', '\\', '\\' }, [ESCAPE_ITEM] = { '!', '\\', ',' },
		[ESCAPE_PROSE] = { ' ', 0, 0 },	      [ESCAPE_FRAME] = { ' ', ';', ';' },
		[ESCAPE_QUOTED] = { ' ', '\\', '"' },
	};

	return rules[style];
}

/* Copies text if it is ASCII that needs no escape. Short text is covered by two moves that overlap. */
ALWAYS_INLINE bool copy_if_plain(char *to, struct str text, struct escape_rule rule)
{
	const char *from = text.data;
	size_t len = text.len, i = 0;
	uint64_t head, tail;

	if (len >= 8) {
		for (; i + 16 < len; i += 16) {
			if (!simd_is_plain(load64(from + i, false), load64(from + i + 8, false), rule.lowest,
					   rule.first, rule.second))
				return false;
			memcpy(to + i, from + i, 16);
		}
		i = i + 8 < len ? i : len - 8;
		head = load64(from + i, false);
		tail = load64(from + len - 8, false);
		store64(to + i, head, false);
		store64(to + len - 8, tail, false);
	} else if (len >= 4) {
		head = tail = load32(from, false) | (uint64_t)load32(from + len - 4, false) << 32;
		memcpy(to, from, 4);
		memcpy(to + len - 4, from + len - 4, 4);
	} else if (len) {
		to[0] = from[0];
		to[len / 2] = from[len / 2];
		to[len - 1] = from[len - 1];
		head = (uint8_t)from[0] * 0x010101010101U << 16 | (uint8_t)from[len / 2] * 256U |
		       (uint8_t)from[len - 1];
		tail = head;
	} else {
		return true;
	}
	return simd_is_plain(head, tail, rule.lowest, rule.first, rule.second);
}

char *escape_bytewise(char *to, struct str text, enum escape_style style);

/* Writes at most ESCAPED_MAX(text.len) bytes at `to`, which must not overlap the text, and returns their end. */
ALWAYS_INLINE char *escape(char *to, struct str text, enum escape_style style)
{
	return copy_if_plain(to, text, escape_rule_of(style)) ? to + text.len : escape_bytewise(to, text, style);
}

/* Undoes \xHH and returns the end of the result. Any other backslash stands for itself. `to` may be text.data. */
char *unescape(char *to, struct str text);

/* The length of the well-formed UTF-8 sequence of two to four bytes that the text starts with; else 0. */
size_t utf8_length(struct str text);

#endif
