/* What -k, -F and --all ask for: which kinds are written, and which of their fields. */
#ifndef LINE_SELECTION_H
#define LINE_SELECTION_H

#include "base/diag.h"
#include "base/mem.h"
#include "line/kinds.h"

#define CHOSEN_MAX 128

struct selection {
	const struct kind_set *kinds;
	const struct kind *subject; /* the one kind that a bare -F is about */
	bool all;
	ARRAY(struct word) named;     /* by -k */
	ARRAY(struct str) chosen;     /* by -F */
	bool chosen_seen[CHOSEN_MAX]; /* false while no record has had this extra key */
	bool only_subject;
	bool named_seen; /* a line of one of the named kinds was written */
};

/* `kinds` and `fields` are the options' values, or NULL. A name that does not exist is a usage error. */
void selection_init(struct selection *selection, const struct kind_set *set, const struct kind *subject,
		    const char *kinds, const char *fields, bool all);
bool selection_has(const struct selection *selection, const struct kind *kind);
/* Whether the user named the key, as one that is on request must be. */
bool selection_names_key(const struct selection *selection, struct str key);
/* Warns of chosen kinds and keys that never turned up. */
void selection_finish(struct selection *selection, struct diag *diag);

#endif
