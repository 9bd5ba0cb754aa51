/*
 * The spans that have begun and not ended. A track is a stack of them: those of one type on one task, CPU or request.
 * It exists only while it has any.
 */
#ifndef FTRACE_SPANS_TRACKS_H
#define FTRACE_SPANS_TRACKS_H

#include "base/buffer.h"
#include "base/diag.h"
#include "base/table.h"
#include "ftrace/event.h"
#include "records/event_kinds.h"

#define SPAN_DEPTH_LIMIT 1024
#define OPEN_SPANS_LIMIT 1000000
#define OPEN_NAMES_LIMIT (256 * MIB)

struct open_span {
	uint64_t start, children; /* the time in the spans that it encloses */
	uint64_t id;		  /* the caller's, for telling its end */
	int64_t cpu, pid, tid;
	size_t name_at; /* in the track's path */
	struct word comm;
	bool has_comm, is_selected;
	bool is_doubtful; /* it may be no span at all, and then is not counted as one that is left out */
};

struct track {
	enum span_type type;
	uint64_t key;
	ARRAY(struct open_span) open;
	struct buffer path; /* each name is followed by a NUL */
	uint64_t too_deep;  /* spans that began past the limit */
	struct track *next_spare;
};

/* Those of one instance. All zeros has none. */
struct track_set {
	struct table by_key[SPAN_TYPE_COUNT];
};

/* `set`, `event` and `is_selected` are those of the event at hand, for the caller to set. */
struct tracks {
	unsigned types; /* bit i: spans of type i are handed over and counted */
	void (*take)(void *context, const struct record *span, bool is_selected);
	void *context;
	struct diag *diag;
	struct track_set *set;
	const struct ftrace_event *event;
	bool is_selected; /* by --event */
	struct track *spare;
	size_t open_count, name_bytes;
	uint64_t left_out[SPAN_TYPE_COUNT];
};

static inline void tracks_init(struct tracks *tracks, unsigned types,
			       void (*take)(void *context, const struct record *span, bool is_selected), void *context,
			       struct diag *diag)
{
	*tracks = (struct tracks){ .types = types, .take = take, .context = context, .diag = diag };
}

static inline struct track *track_find(const struct tracks *tracks, enum span_type type, uint64_t key)
{
	return table_get(&tracks->set->by_key[type], key);
}

static inline struct open_span *track_top(const struct track *track)
{
	return &track->open.items[track->open.count - 1];
}

/* It begins at the event, and has that event's task and CPU. NULL past a limit. */
struct open_span *span_begin(struct tracks *tracks, enum span_type type, uint64_t key, struct str name, uint64_t id);
void span_set_comm(struct open_span *span, struct str comm);
/* Of the innermost span. */
void span_rename(struct tracks *tracks, struct track *track, struct str name);

/* These take the innermost spans off, and with the last of them the track is gone. */
void span_end_after(struct tracks *tracks, struct track *track, uint64_t duration);
void span_end(struct tracks *tracks, struct track *track);		       /* at the event */
void span_cancel(struct tracks *tracks, struct track *track);		       /* it was none */
void spans_leave_out(struct tracks *tracks, struct track *track, size_t kept); /* the track may be NULL */

/* All of the set's spans, except those of interrupts on other CPUs, unless `cpu` is NO_ID. */
void track_set_leave_out(struct tracks *tracks, struct track_set *set, int64_t cpu);
/* Its sets have been left out. */
void tracks_free(struct tracks *tracks);

#endif
