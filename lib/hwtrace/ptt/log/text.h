/* Lines of a log, as rotation, terminals, mail and web pages leave them. */
#ifndef HWTRACE_PTT_LOG_TEXT_H
#define HWTRACE_PTT_LOG_TEXT_H

#include "base/input.h"
#include "base/simd.h"

struct log_lines {
	struct input *in;
	struct str rest;
	size_t unbroken_len; /* of `rest` */
	uint64_t offset;     /* of the input's present line */
};

/*
 * The next line, without colour codes and with plain blanks for other spaces. A bare CR or a NUL ends one too, and so
 * does a second kernel timestamp, where a paste lost the line ends.
 */
bool log_next_line(struct log_lines *lines, struct str *line);

/* In stamp.c. Whether the text begins with "[   15.280163". */
bool is_kernel_stamp(struct str text);
/* The kernel's stamp, or else a word such as the journal's "1700000000.123456" or ftrace's "15.28:"; or NO_TIME. */
uint64_t find_seconds(struct str text);
/* The first wall-clock stamp, or nothing. It may have no time zone and no year, so it is kept as it was written. */
struct str find_date(struct str text);
/* The last address such as "0000:01:00.0" or "01:00.0" in the text, or nothing. */
struct str find_device(struct str text);

static inline bool is_alphanumeric(char c)
{
	return is_letter(c) || is_digit(c);
}

/* Drops any of these characters, and blanks, from the start. */
static inline struct str skip_any(struct str text, const char *characters)
{
	for (; text.len; text = str_from(text, 1)) {
		bool is_skipped = is_blank(*text.data);

		for (size_t i = 0; i < strlen(characters); i++)
			is_skipped |= *text.data == characters[i];
		if (!is_skipped)
			break;
	}
	return text;
}

/* Takes a literal from the start, in any letter case. A blank in it stands for any run of blanks and underscores. */
static inline bool take_literal(struct str *text, const char *literal)
{
	struct str rest = *text;

	for (; *literal; literal++) {
		if (*literal == ' ')
			rest = skip_any(rest, "_");
		else if (rest.len &&
			 (*rest.data == *literal || ((*rest.data ^ *literal) == 0x20 && is_letter(*literal))))
			rest = str_from(rest, 1);
		else
			return false;
	}
	*text = rest;
	return true;
}

/*
 * The first place from `at` on where the text may have `a`, and `b` at that distance after it, in either letter case.
 * Its length if there is none. The text must have an input's slack, like that of every search below.
 */
static inline size_t find_pair(struct str text, size_t at, char a, size_t distance, char b)
{
	for (size_t found; at + distance < text.len; at += 16)
		if ((found = simd_find_pair(text.data + at, (char)(a | 0x20), text.data + at + distance,
					    (char)(b | 0x20))) < 16)
			return at + found + distance < text.len ? at + found : text.len;
	return text.len;
}

/* Where the next "[20]" or "[ 0]" may be. */
static inline size_t find_bit_number(struct str text, size_t at)
{
	return find_pair(text, at, '[', strlen("[20"), ']');
}

/* Where the literal's first occurrence ends, or 0. `last` is the index of the last letter of its first word. */
size_t find_literal_end(struct str text, const char *literal, size_t last);

/* As take_literal(), but anywhere in the text, and all before it is dropped too. */
ALWAYS_INLINE bool take_through(struct str *text, const char *literal)
{
	size_t end = find_literal_end(*text, literal, strcspn(literal, " ") - 1);

	*text = str_from(*text, end);
	return end;
}

ALWAYS_INLINE bool mentions(struct str text, const char *literal)
{
	return take_through(&text, literal);
}

#endif
