/* A run of fields as a record line spells them, for a decoder that meets the same values again and again. */
#ifndef LINE_PREFORMATTED_H
#define LINE_PREFORMATTED_H

#include "line/record.h"

#define PREFORMATTED_STRIDE 64
#define PREFORMATTED_MAX 4 /* in one line */

struct preformatted {
	size_t len;
	char text[3 * PREFORMATTED_STRIDE];
};

/* Of the fields from `first` up to `end`. False if they are too long. */
bool preformat(struct preformatted *run, const struct record *r, unsigned first, unsigned end);

/* May scribble on a stride past its end. */
static inline char *put_preformatted(char *to, const struct preformatted *run)
{
	size_t len = run->len, i = 0;

	do {
		memcpy(to + i, run->text + i, PREFORMATTED_STRIDE);
		i += PREFORMATTED_STRIDE;
	} while (i < len);
	return to + len;
}

#endif
