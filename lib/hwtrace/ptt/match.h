/* Pairing completions with their requests, by requester and tag; and the keys request_KEY. */
#ifndef HWTRACE_PTT_MATCH_H
#define HWTRACE_PTT_MATCH_H

#include "base/table.h"
#include "hwtrace/ptt/kinds.h"
#include "line/key_set.h"

/* A request that is still open is given up after this many later ones. */
#define REQUESTS_MAX 65536
/* Of a request that is saved. Only a line that was made up can take more. */
#define SAVED_MAX_KIB 4

struct matcher {
	struct diag *diag;
	/* If not NULL, takes the requests that got no last completion, in their order. */
	void (*take_unanswered)(void *context, struct record *request);
	void *context;
	bool saves_requests;
	struct key_set keys;	    /* of the request, without their prefix */
	uint64_t fields;	    /* that those name */
	ARRAY(struct extra) values; /* of those */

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

/* The first three members are set, and the rest are zeros. A request_KEY that no TLP has is a usage error. */
void matcher_start(struct matcher *matcher, const struct key_set *named);
/*
 * Takes each TLP record in turn, and adds `request` and `final` to a completion whose request is open. Returns that
 * request if it was saved, until the next call; otherwise NULL.
 */
struct record *matcher_note(struct matcher *matcher, struct record *record);
/* Makes the request's values the extras of the completion, until the next call. */
void matcher_attach(struct matcher *matcher, struct record *request, struct record *completion);
/* A completion could be for a request in the gap, and a request could have been answered there. */
void matcher_note_gap(struct matcher *matcher);
/* Hands on the unanswered requests that remain, warns of those that cannot be judged, and frees. */
void matcher_finish(struct matcher *matcher);

#endif
