/* A run of fields as a record line spells them, for a decoder that meets the same values again and again. */
#ifndef LINE_PHRASE_H
#define LINE_PHRASE_H

#include "line/record.h"

#define PHRASE_STRIDE 64
#define PHRASES_MAX 3 /* in one line */

struct phrase {
	size_t len;
	char text[3 * PHRASE_STRIDE];
};

/* Of the fields from `first` up to `end`. False if they are too long for a phrase. */
bool phrase_make(struct phrase *phrase, const struct record *r, unsigned first, unsigned end);

/* May scribble on a stride past its end. */
static inline char *put_phrase(char *to, const struct phrase *phrase)
{
	size_t len = phrase->len, i = 0;

	do {
		memcpy(to + i, phrase->text + i, PHRASE_STRIDE);
		i += PHRASE_STRIDE;
	} while (i < len);
	return to + len;
}

#endif
