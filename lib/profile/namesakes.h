/* Rows of local functions that share a name. Where one is defined is shown only if the table has another. */
#ifndef PROFILE_NAMESAKES_H
#define PROFILE_NAMESAKES_H

#include "profile/rows.h"

/* All zeros is none. */
struct namesakes {
	struct locations names;			    /* the labels, less their `defined_at` */
	ARRAY(const struct location *) sole_labels; /* by the name's number; NULL where there are several */
};

void namesakes_init(struct namesakes *namesakes, const struct rows *rows);
/* The one label of the table that has this one's name. NULL if there is none, or several. */
const struct location *namesakes_sole_label(struct namesakes *namesakes, const struct location *label);
/* NULL unless it is needed. */
const struct interned *namesakes_defined_at(struct namesakes *namesakes, const struct location *label);
void namesakes_free(struct namesakes *namesakes);

#endif
