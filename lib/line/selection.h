/* What -k, -F and --all ask for: which kinds are written, and which of their fields. */
#ifndef LINE_SELECTION_H
#define LINE_SELECTION_H

#include "line/key_set.h"

#define CHOSEN_MAX 128

struct selection {
	const struct kind_set *kinds;
	const struct kind *subject; /* the one kind that a bare -F is about */
	bool all;
	ARRAY(struct word) named;   /* by -k */
	ARRAY(struct key *) chosen; /* by -F */
	bool only_subject;
	bool only_data;		 /* unless -k names others */
	bool names_foreign_kind; /* that of a sibling tool */
	bool named_seen;	 /* a line of one of the named kinds was written */
};

/* `kinds` is the value of -k, or NULL. A kind that does not exist is a usage error. */
void selection_init(struct selection *selection, const struct kind_set *set, const struct kind *subject,
		    const char *kinds, bool all);
/* Takes the value of -F. `scope` is empty but for any further names, and gets the kinds that are selected. */
void selection_choose(struct selection *selection, const char *fields, struct key_set *keys, struct key_scope *scope);
/* Takes the kind out of those that -k named, and returns whether it was one. */
bool selection_leave_out(struct selection *selection, const struct kind *kind);
void selection_fill_scope(const struct selection *selection, struct key_scope *scope);
bool selection_has(const struct selection *selection, const struct kind *kind);
/* Warns of named kinds that never turned up, and frees. */
void selection_finish(struct selection *selection, struct diag *diag);

#endif
