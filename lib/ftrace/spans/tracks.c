#include "ftrace/spans/tracks.h"

#define SEEN_KEYS_MAX 262144
/* Beside its size, a span takes its slot in a table and the allocator's head. */
#define SPAN_OVERHEAD 64
/* No span is smaller, so a spare will do for any that has a short name and nothing else. */
#define SMALL_SIZE (sizeof(struct span) + 16)

void span_set_comm(struct span *span, struct str comm)
{
	span->flags = (uint16_t)(comm.data ? span->flags | SPAN_HAS_COMM : span->flags & ~SPAN_HAS_COMM);
	span->comm.len = (uint8_t)size_min(comm.len, sizeof span->comm.text);
	if (comm.data)
		put_bytes(span->comm.text, comm.data, span->comm.len);
}

static inline void join_track(struct tracks *tracks, struct span *span, enum span_type type, uint64_t key)
{
	span->type = (uint8_t)type;
	span->key = key;
	span->inner = NULL;
	span->outer = table_put(&tracks->domain->open[type], key, span);
	span->place = span->outer ? span->outer->place + 1 : 0;
	if (span->outer)
		span->outer->inner = span;
}

static void leave_track(struct span_domain *domain, const struct span *span)
{
	if (span->outer)
		span->outer->inner = span->inner;
	if (span->inner)
		span->inner->outer = span->outer;
	else if (span->outer)
		table_put(&domain->open[span->type], span->key, span->outer);
	else
		table_remove(&domain->open[span->type], span->key);
}

void span_move(struct tracks *tracks, struct span *span, enum span_type type, uint64_t key)
{
	leave_track(tracks->domain, span);
	join_track(tracks, span, type, key);
}

void span_cancel(struct tracks *tracks, struct span *span)
{
	struct span_domain *domain = tracks->domain;

	if (!span)
		return;
	leave_track(domain, span);
	*(span->older ? &span->older->newer : &domain->oldest) = span->newer;
	*(span->newer ? &span->newer->older : &domain->newest) = span->older;
	domain->open_bytes -= span->size + SPAN_OVERHEAD;
	tracks->open_bytes -= span->size + SPAN_OVERHEAD;
	if (span->size == SMALL_SIZE && tracks->spare_count < COUNT_OF(tracks->spares))
		tracks->spares[tracks->spare_count++] = span;
	else
		free(span);
}

static bool counts(const struct tracks *tracks, const struct span *span)
{
	return tracks->types >> span->type & 1 && !(span->flags & SPAN_IS_DOUBTFUL);
}

void span_leave_out(struct tracks *tracks, struct span *span)
{
	if (span)
		tracks->domain->left_out[span->type] += counts(tracks, span);
	span_cancel(tracks, span);
}

static void drop_for_limit(struct tracks *tracks, struct span *span)
{
	tracks->domain->past_limit_count += counts(tracks, span);
	span_cancel(tracks, span);
}

/* This is done at every so many places, so a track may be a little longer in between. */
static void shorten_track(struct tracks *tracks, struct span *span)
{
	for (size_t len = 1; span && len < TRACK_LENGTH_LIMIT; len++)
		span = span->outer;
	while (span && span->outer)
		drop_for_limit(tracks, span->outer);
}

bool tracks_meet_key(struct tracks *tracks, enum span_type type, uint64_t key)
{
	struct span_domain *domain = tracks->domain;

	key = hash_u64(key) + type;
	if (!tracks->keeps_open || domain->coverage.has_gaps || domain->seen.count == SEEN_KEYS_MAX ||
	    table_get(&domain->seen, key))
		return false;
	table_put(&domain->seen, key, domain);
	return true;
}

ALWAYS_INLINE struct span *add_span(struct tracks *tracks, enum span_type type, uint64_t key, struct str name,
				    struct str stack, struct str values)
{
	const struct ftrace_event *event = tracks->event;
	struct span_domain *domain = tracks->domain;
	size_t needed = sizeof(struct span) + name.len + 1 + stack.len + values.len;
	size_t size = needed > SMALL_SIZE ? needed : SMALL_SIZE;
	struct span *span = size == SMALL_SIZE && tracks->spare_count ? tracks->spares[--tracks->spare_count]
								      : mem_resize(NULL, 1, size);

	put_bytes(put_bytes(PUT_LITERAL(put_bytes(span->bytes, name.data, name.len), "\0"), stack.data, stack.len),
		  values.data, values.len);
	span->size = (uint32_t)size;
	span->part_lens[PART_NAME] = (uint32_t)name.len;
	span->part_lens[PART_STACK] = (uint32_t)stack.len;
	span->part_lens[PART_BEGIN_VALUES] = (uint32_t)values.len;
	span->domain = domain;
	span->origin = tracks->origin;
	span->start = event->time;
	span->children = span->id = span->count = span->error = 0;
	span->cpu = event->cpu;
	span->pid = span->chain_pid = event->tgid;
	span->tid = event->tid;
	span->flags = tracks->is_selected ? SPAN_IS_SELECTED : 0;
	if (!(SCHED_SPANS >> type & 1))
		span_set_comm(span, event->tid ? event->comm : str_of("<idle>"));
	join_track(tracks, span, type, key);
	span->newer = NULL;
	span->older = domain->newest;
	*(span->older ? &span->older->newer : &domain->oldest) = domain->newest = span;
	domain->open_bytes += size + SPAN_OVERHEAD;
	tracks->open_bytes += size + SPAN_OVERHEAD;
	return span;
}

static inline struct str values_of_event(struct tracks *tracks, enum span_type type, enum span_side side)
{
	tracks->tuple.len = 0;
	if (tracks->values->sides[side].keys.keys.count && tracks->types >> type & 1)
		event_values_read(tracks->values, side, tracks->event, &tracks->tuple);
	return buffer_str(&tracks->tuple);
}

struct span *span_begin(struct tracks *tracks, enum span_type type, uint64_t key, struct str name, uint64_t id)
{
	const struct ftrace_event *event = tracks->event;
	struct str stack = str_of("");
	struct span *span;

	name = str_to_nul(name.data, name.len);
	if (tracks->keeps_stacks)
		stack = event->stack.len ? event->stack : event->chain;
	/* The name may lie in the printer, which the values use too. */
	if (UNLIKELY(tracks->values->sides[SIDE_BEGIN].keys.keys.count)) {
		tracks->path.len = 0;
		buffer_add(&tracks->path, name.data, name.len);
		name = buffer_str(&tracks->path);
	}
	/* A sleep may turn out to be a wait. */
	span = add_span(tracks, type, key, name, stack,
			values_of_event(tracks, type == SPAN_SLEEP && tracks->types >> SPAN_WAIT & 1 ? SPAN_WAIT : type,
					SIDE_BEGIN));
	span->id = id;
	span->flags |= event->stack.len ? 0 : SPAN_HAS_CHAIN;
	if (UNLIKELY(tracks->keeps_open))
		tracks_meet_key(tracks, type, key);
	if (UNLIKELY(span->place >= TRACK_LENGTH_LIMIT) && !(span->place % (TRACK_LENGTH_LIMIT / 8)))
		shorten_track(tracks, span);
	return span;
}

static struct span *add_early_span(struct tracks *tracks, enum span_type type, uint64_t key, struct str name)
{
	struct span *span = add_span(tracks, type, key, str_to_nul(name.data, name.len), str_of(""), str_of(""));

	span->start = tracks->domain->first_time;
	span->flags |= SPAN_LACKS_BEGIN;
	return span;
}

struct span *span_begin_before_trace(struct tracks *tracks, enum span_type type, uint64_t key, struct str name)
{
	return tracks_meet_key(tracks, type, key) ? add_early_span(tracks, type, key, name) : NULL;
}

struct span *span_begin_around_trace(struct tracks *tracks, enum span_type type, uint64_t key, struct str name)
{
	const struct span_domain *domain = tracks->domain;
	struct span *span;

	if (!tracks->keeps_open || domain->coverage.has_gaps || domain->left_out[type] || domain->past_limit_count)
		return NULL;
	span = add_early_span(tracks, type, key, name);
	span->flags |= SPAN_LACKS_SELF;
	return span;
}

/* Each name is followed by a NUL. */
static struct str path_of(struct tracks *tracks, const struct span *span, struct str name)
{
	const struct span *first = span->flags & SPAN_IS_QUEUED ? NULL : span->outer;
	size_t len = name.len + 1;
	char *to;

	if (!first && name.data == span->bytes)
		return (struct str){ name.data, len };
	for (const struct span *outer = first; outer; outer = outer->outer)
		len += span_name(outer).len + 1;
	tracks->path.len = 0;
	to = buffer_room(&tracks->path, len) + len - name.len - 1;
	*put_bytes(to, name.data, name.len) = '\0';
	for (const struct span *outer = first; outer; outer = outer->outer)
		memcpy(to -= span_name(outer).len + 1, outer->bytes, span_name(outer).len + 1);
	return (struct str){ tracks->path.data, len };
}

static bool awaits_pid(const struct tracks *tracks, const struct span *span)
{
	enum { TELLING_SWITCHES = 64 };

	return (span->flags & (SPAN_AWAITS_PID | SPAN_LACKS_END)) == SPAN_AWAITS_PID &&
	       (tracks->domain->has_pids || tracks->domain->coverage.switch_count < TELLING_SWITCHES);
}

static void hand_over(struct tracks *tracks, struct span *span, struct str name)
{
	struct str stack = { span->bytes + span_name(span).len + 1, span->part_lens[PART_STACK] };
	const struct str parts[SPAN_PART_COUNT] = {
		[PART_NAME] = name,
		[PART_PATH] = tracks->keeps_paths ? path_of(tracks, span, name) : str_of(""),
		[PART_STACK] = stack,
		[PART_BEGIN_VALUES] = { stack.data + stack.len, span->part_lens[PART_BEGIN_VALUES] },
		[PART_END_VALUES] =
			span->flags & SPAN_LACKS_END ? str_of("") : values_of_event(tracks, span->type, SIDE_END),
	};
	bool waits = !tracks->is_settled;

	if (UNLIKELY(awaits_pid(tracks, span))) {
		tracks->cpu->wait_without_pid = tracks->ended->position + 1;
		waits = true;
	}
	span->flags |= tracks->is_selected ? SPAN_IS_SELECTED : 0;
	ended_add(tracks->ended, span, parts, waits);
}

static void finish_span(struct tracks *tracks, struct span *span, struct str name, uint64_t duration)
{
	int64_t cpu = tracks->event->cpu;

	if (span->origin->has_coarse_clock && span->cpu != cpu && !(span->flags & SPAN_LACKS_END)) {
		span_leave_out(tracks, span);
		return;
	}
	/* A waking tells where its task last ran. */
	if (span->type != SPAN_SLEEP &&
	    (span->cpu != cpu || span->flags & SPAN_LACKS_END || tracks->cpu->switch_time > span->start))
		span->flags |= SPAN_MAY_HAVE_MOVED;
	/* A wait is shown on the CPU that its task got. */
	if (span->type == SPAN_WAIT && !(span->flags & SPAN_LACKS_END))
		span->cpu = cpu;
	span->cut_start = span->start;
	span->duration = duration;
	if (ended_cut(tracks->ended, &span->cut_start, &span->duration) && span->outer &&
	    !(span->flags & SPAN_IS_QUEUED))
		span->outer->children += span->duration;
	if (tracks->types >> span->type & 1)
		hand_over(tracks, span, name.data ? name : span_name(span));
	span_cancel(tracks, span);
}

void span_end_after(struct tracks *tracks, struct span *span, uint64_t duration)
{
	if (span)
		finish_span(tracks, span, span_name(span), duration);
}

void span_end_as(struct tracks *tracks, struct span *span, struct str name)
{
	uint64_t time = tracks->event->time;

	if (span && time >= span->start && time != NO_TIME)
		finish_span(tracks, span, name, time - span->start);
	else
		span_leave_out(tracks, span);
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): it does not see that a span leaves its lists before it is freed. */
void spans_leave_out_within(struct tracks *tracks, struct span *span)
{
	while (span->inner)
		span_leave_out(tracks, span->inner);
}

void track_leave_out(struct tracks *tracks, enum span_type type, uint64_t key)
{
	for (struct span *span; (span = span_find(tracks, type, key));)
		span_leave_out(tracks, span);
}

void tracks_leave_out(struct tracks *tracks, int64_t cpu)
{
	for (struct span *span = tracks->domain->newest, *older; span; span = older) {
		older = span->older;
		if (cpu == NO_ID || span->cpu == cpu || !(span->flags & SPAN_IS_LOCAL))
			span_leave_out(tracks, span);
	}
}

void tracks_trim(struct tracks *tracks, const struct span_domains *domains)
{
	FOR_EACH (domain, domains->all.items, domains->all.count)
		if ((*domain)->open_bytes > tracks->domain->open_bytes)
			tracks->domain = *domain;
	while (tracks->domain->oldest && tracks->open_bytes > OPEN_SPANS_MIB * MIB - MIB / 16)
		drop_for_limit(tracks, tracks->domain->oldest);
}

/* The newest go first, as each span ends before those that enclose it. */
void tracks_end_domain(struct tracks *tracks)
{
	struct span_domain *domain = tracks->domain;
	const struct ftrace_event end = { .time = domain->last_time };

	tracks->event = &end;
	tracks->is_selected = tracks->is_settled = false;
	while (domain->newest) {
		/* perf does not record a task's last switch, unless it records all tasks. */
		if (!domain->coverage.has_switch_ins && span_subject(domain->newest) != NO_ID)
			domain->newest->flags |= SPAN_NEEDS_ALL_TASKS;
		domain->newest->flags |= SPAN_LACKS_END;
		if (tracks->keeps_open && !(domain->newest->flags & SPAN_IS_DOUBTFUL))
			span_end(tracks, domain->newest);
		else if (domain->newest->type == SPAN_RUN)
			span_cancel(tracks, domain->newest); /* every CPU has one */
		else
			span_leave_out(tracks, domain->newest);
	}
	tracks->event = NULL;
}
/* NOLINTEND(clang-analyzer-unix.Malloc) */

void tracks_free(struct tracks *tracks)
{
	while (tracks->spare_count)
		free(tracks->spares[--tracks->spare_count]);
	free(tracks->tuple.data);
	free(tracks->path.data);
}
