/* Pairing completions with their requests, by requester and tag. */
#ifndef HWTRACE_PTT_MATCH_H
#define HWTRACE_PTT_MATCH_H

#include "base/buffer.h"
#include "base/diag.h"
#include "base/table.h"
#include "hwtrace/ptt/kinds.h"

/* A request that is still open is given up after this many later ones. */
#define REQUESTS_MAX 65536
/* Of a request that is saved. Only a line that was made up can take more. */
#define SAVED_MAX_KIB 4

/* With all zeros, it adds `request` and `final` and does no more. */
struct matcher {
	bool saves_requests; /* it then needs `diag` */
	struct diag *diag;
	/* If not NULL, takes the saved requests that got no last completion, in their order. */
	void (*take_unanswered)(void *context, struct record *request);
	void *context;

	struct table open; /* by requester and tag */
	struct open_request *ring;
	uint64_t next; /* how many requests there have been */
	ARRAY(struct buffer) spare;
	struct record restored;
	ARRAY(struct extra) restored_extras;

	uint8_t was_answered[65536 / 8], has_answered[65536 / 8]; /* a bit for each ID */
	bool has_pairs;
	uint64_t last_answered; /* the highest index of a request that has had a completion */
	uint64_t one_way_count, one_way_requester, across_gap_count, at_end_count; /* for the warnings */
};

/*
 * Takes each TLP record in turn, and adds `request` and `final` to a completion whose request is open. Returns that
 * request if it was saved, until the next call; otherwise NULL.
 */
struct record *matcher_note(struct matcher *matcher, struct record *record);
/* A completion could be for a request in the gap, and a request could have been answered there. */
void matcher_note_gap(struct matcher *matcher);
/* Hands on the unanswered requests that remain, warns of those that cannot be judged, and frees. */
void matcher_finish(struct matcher *matcher);

#endif
