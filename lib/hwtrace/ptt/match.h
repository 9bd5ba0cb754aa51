/* Pairing completions with their requests, by requester and tag. */
#ifndef HWTRACE_PTT_MATCH_H
#define HWTRACE_PTT_MATCH_H

#include "base/table.h"
#include "hwtrace/ptt/kinds.h"

/* A request that is still open is forgotten after this many later ones. */
#define REQUESTS_MAX 65536

/* All zeros has no open request. */
struct matcher {
	struct table open; /* by requester and tag */
	struct open_request *ring;
	size_t next;
};

/* Takes each TLP record in turn, and adds `request` and `final` to a completion whose request is open. */
void matcher_note(struct matcher *matcher, struct record *record);
/* After a gap in the trace, a completion could be for a request that was not seen. */
void matcher_forget(struct matcher *matcher);
void matcher_free(struct matcher *matcher);

#endif
