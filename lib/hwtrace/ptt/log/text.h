/* Lines of a log, as rotation, terminals, mail and web pages leave them. */
#ifndef HWTRACE_PTT_LOG_TEXT_H
#define HWTRACE_PTT_LOG_TEXT_H

#include "base/input.h"

/* Set `in` and zero the rest. */
struct log_lines {
	struct input *in;
	struct str rest;
	uint64_t offset; /* of the input's present line */
};

/*
 * The next line, without colour codes and with plain blanks for other spaces. A bare CR or a NUL ends one too, and so
 * does a second kernel timestamp, where a paste lost the line ends.
 */
bool log_next_line(struct log_lines *lines, struct str *line);

/* Drops any of these characters, and blanks, from the start. */
struct str skip_any(struct str text, const char *characters);
/* Takes a literal from the start, in any letter case. A blank in it stands for any run of blanks and underscores. */
bool take_literal(struct str *text, const char *literal);
/* The same, anywhere in the text; all before it is dropped too. */
bool take_through(struct str *text, const char *literal);

static inline bool mentions(struct str text, const char *literal)
{
	return take_through(&text, literal);
}

#endif
