/* Options whose value is a list of words from a table, such as --op load,store. */
#ifndef HWTRACE_CHOICE_H
#define HWTRACE_CHOICE_H

#include "base/diag.h"
#include "base/put.h"
#include "cli/options.h"

struct choice {
	const char *option, *text; /* text is NULL if the option was not given */
	uint64_t mask;		   /* bit i: word i was named */
	bool matched;
};

/* The word's place in the table, in any letter case and with _ for -; `count` if it is not there. */
size_t choice_find(struct span name, const struct word *words, size_t count);
/* A word that is not in the table is a usage error. Words past the 64th stand for bit `alias`. */
struct choice choice_parse(const struct options *options, size_t index, const struct word *words, size_t count,
			   unsigned alias);
/* Warns if it never matched. */
void choice_finish(const struct choice *choice, struct diag *diag);

/* Whether a record is kept, given whether it is what the option asks for. */
static inline bool choice_keeps(struct choice *choice, bool matches)
{
	choice->matched |= matches;
	return matches || !choice->text;
}

static inline bool choice_keeps_number(struct choice *choice, uint64_t number)
{
	return choice_keeps(choice, number < 64 && choice->mask >> number & 1);
}

static inline bool choice_keeps_flags(struct choice *choice, uint64_t flags)
{
	return choice_keeps(choice, (flags & choice->mask) == choice->mask);
}

#endif
