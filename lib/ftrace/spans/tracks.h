/*
 * The spans that have begun and not ended. Those of one type with one key, such as a task, a CPU or a request, form a
 * track: a stack in which each encloses the next or, if they are queued, in which they only wait for their turns.
 */
#ifndef FTRACE_SPANS_TRACKS_H
#define FTRACE_SPANS_TRACKS_H

#include "ftrace/spans/ended.h"

/* Past either, the oldest are left out. */
#define TRACK_LENGTH_LIMIT 1024
#define OPEN_SPANS_MIB 24

struct tracks {
	unsigned types; /* bit i: spans of type i are handed over and counted */
	bool keeps_open, keeps_stacks, keeps_paths;
	struct ended_spans *ended;
	struct event_values *values;
	size_t open_bytes;
	struct buffer tuple, path;
	struct span *spares[32]; /* small ones that have ended, to be used again */
	size_t spare_count;

	/* Of the event at hand, for the caller to set. */
	const struct ftrace_event *event;
	const struct span_origin *origin;
	struct span_domain *domain;
	struct cpu_view *cpu;
	bool is_selected; /* by --event */
	bool is_settled;  /* a span that ends now need not wait */
};

/* The innermost, or NULL. */
static inline struct span *span_find(const struct tracks *tracks, enum span_type type, uint64_t key)
{
	return table_get(&tracks->domain->open[type], key);
}

static inline struct str span_name(const struct span *span)
{
	return (struct str){ span->bytes, span->part_lens[PART_NAME] };
}

/* It begins at the event, and has that event's task and CPU. One of SCHED_SPANS gets its comm from the caller. */
struct span *span_begin(struct tracks *tracks, enum span_type type, uint64_t key, struct str name, uint64_t id);
/*
 * For an event that ends a span which is not open. Under --open, one that began before the trace is made for it, unless
 * the key has had a span. Else NULL.
 */
struct span *span_begin_before_trace(struct tracks *tracks, enum span_type type, uint64_t key, struct str name);
/* The same where spans nest, so that a key may have had others. Its own time is unknown. */
struct span *span_begin_around_trace(struct tracks *tracks, enum span_type type, uint64_t key, struct str name);
/* Whether the key has had no span or call of this, under --open and without a loss. */
bool tracks_meet_key(struct tracks *tracks, enum span_type type, uint64_t key);
void span_set_comm(struct span *span, struct str comm);
/* It joins the track of another key, as its innermost. */
void span_move(struct tracks *tracks, struct span *span, enum span_type type, uint64_t key);

/* These free the span, which may be NULL. */
void span_end_as(struct tracks *tracks, struct span *span, struct str name); /* a NULL name leaves its own */
void span_end_after(struct tracks *tracks, struct span *span, uint64_t duration);
void span_cancel(struct tracks *tracks, struct span *span); /* it was none */
void span_leave_out(struct tracks *tracks, struct span *span);

static inline void span_end(struct tracks *tracks, struct span *span)
{
	span_end_as(tracks, span, (struct str){ 0 });
}

/* All of a track, or all that lies within one of its spans. */
void track_leave_out(struct tracks *tracks, enum span_type type, uint64_t key);
void spans_leave_out_within(struct tracks *tracks, struct span *span);
/* All of the domain's spans, except those that are local to other CPUs, unless `cpu` is NO_ID. */
void tracks_leave_out(struct tracks *tracks, int64_t cpu);
/* Leaves out the oldest spans while there are too many. */
void tracks_trim(struct tracks *tracks, const struct span_domains *domains);
/* At the end of the trace, for the domain's spans. */
void tracks_end_domain(struct tracks *tracks);
void tracks_free(struct tracks *tracks);

#endif
