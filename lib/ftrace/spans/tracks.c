#include "ftrace/spans/tracks.h"

#define SPARE_PATH_MAX (4 * KIB)

static struct track *add_track(struct tracks *tracks, enum span_type type, uint64_t key)
{
	struct track *track = tracks->spare ? tracks->spare : mem_zeroed(1, sizeof *track);

	tracks->spare = track->next_spare;
	track->type = type;
	track->key = key;
	track->too_deep = 0;
	table_put(&tracks->set->by_key[type], key, track);
	return track;
}

static void add_name(struct tracks *tracks, struct track *track, struct str name)
{
	name = str_to_nul(name.data, name.len);
	buffer_commit(&track->path,
		      PUT_LITERAL(put_bytes(buffer_room(&track->path, name.len + 1), name.data, name.len), "\0"));
	tracks->name_bytes += name.len + 1;
}

static void drop_name(struct tracks *tracks, struct track *track)
{
	tracks->name_bytes -= track->path.len - track_top(track)->name_at;
	track->path.len = track_top(track)->name_at;
}

void span_set_comm(struct open_span *span, struct str comm)
{
	span->has_comm = comm.data;
	span->comm.len = (uint8_t)size_min(comm.len, sizeof span->comm.text);
	put_bytes(span->comm.text, comm.data, span->comm.len);
}

static void count_left_out(struct tracks *tracks, enum span_type type)
{
	tracks->left_out[type] += tracks->types >> type & 1;
}

struct open_span *span_begin(struct tracks *tracks, enum span_type type, uint64_t key, struct str name, uint64_t id)
{
	const struct ftrace_event *event = tracks->event;
	struct track *track = track_find(tracks, type, key);
	struct open_span *span;

	if (UNLIKELY(tracks->open_count == OPEN_SPANS_LIMIT || tracks->name_bytes > OPEN_NAMES_LIMIT ||
		     (track && (track->open.count == SPAN_DEPTH_LIMIT || track->too_deep)))) {
		diag_damage(tracks->diag, NO_OFFSET,
			    "spans that have not ended are past a limit: %d deep, %d in all, or %zu MiB of names",
			    SPAN_DEPTH_LIMIT, OPEN_SPANS_LIMIT, OPEN_NAMES_LIMIT / MIB);
		count_left_out(tracks, type);
		if (track)
			track->too_deep++;
		return NULL;
	}
	if (!track)
		track = add_track(tracks, type, key);
	span = ARRAY_ADD(&track->open);
	*span = (struct open_span){ .start = event->time,
				    .id = id,
				    .cpu = event->cpu,
				    .pid = event->tgid,
				    .tid = event->tid,
				    .name_at = track->path.len,
				    .is_selected = tracks->is_selected };
	span_set_comm(span, event->tid ? event->comm : str_of("<idle>"));
	add_name(tracks, track, name);
	tracks->open_count++;
	return span;
}

void span_rename(struct tracks *tracks, struct track *track, struct str name)
{
	drop_name(tracks, track);
	add_name(tracks, track, name);
}

static void retire(struct tracks *tracks, struct track *track)
{
	/* Or in time every spare one would be as large as the largest. */
	if (track->path.capacity > SPARE_PATH_MAX ||
	    track->open.capacity * sizeof *track->open.items > SPARE_PATH_MAX) {
		free(track->path.data);
		free(track->open.items);
		*track = (struct track){ 0 };
	}
	track->next_spare = tracks->spare;
	tracks->spare = track;
}

static void pop(struct tracks *tracks, struct track *track)
{
	drop_name(tracks, track);
	track->open.count--;
	tracks->open_count--;
}

void span_cancel(struct tracks *tracks, struct track *track)
{
	pop(tracks, track);
	if (track->open.count)
		return;
	table_remove(&tracks->set->by_key[track->type], track->key);
	retire(tracks, track);
}

static void hand_over(struct tracks *tracks, const struct track *track, uint64_t duration)
{
	const struct open_span *span = track_top(track);
	const struct ftrace_event *event = tracks->event;
	struct record r;

	record_start(&r, &ftrace_kinds[KIND_SPAN]);
	r.time = span->start;
	r.cpu = span->cpu;
	r.pid = span->pid;
	r.tid = span->tid;
	record_set(&r, SPAN_TYPE, track->type);
	record_set_data(&r, SPAN_NAME, track->path.data + span->name_at, track->path.len - span->name_at - 1);
	if (span->has_comm)
		record_set_str(&r, SPAN_COMM, word_str(&span->comm));
	record_set(&r, SPAN_DURATION, duration);
	record_set(&r, SPAN_SELF, duration > span->children ? duration - span->children : 0);
	record_set(&r, SPAN_DEPTH, track->open.count - 1);
	record_set_str(&r, SPAN_PATH, buffer_str(&track->path));
	if (event->instance.len)
		record_set_str(&r, SPAN_INSTANCE, event->instance);
	if (event->clock.len)
		record_set_str(&r, SPAN_CLOCK, event->clock);
	tracks->take(tracks->context, &r, span->is_selected || tracks->is_selected);
}

void span_end_after(struct tracks *tracks, struct track *track, uint64_t duration)
{
	if (tracks->types >> track->type & 1)
		hand_over(tracks, track, duration);
	if (track->open.count > 1)
		track_top(track)[-1].children += duration;
	span_cancel(tracks, track);
}

void span_end(struct tracks *tracks, struct track *track)
{
	uint64_t start = track_top(track)->start, end = tracks->event->time;

	if (end < start || end == NO_TIME)
		spans_leave_out(tracks, track, track->open.count - 1);
	else
		span_end_after(tracks, track, end - start);
}

void spans_leave_out(struct tracks *tracks, struct track *track, size_t kept)
{
	for (size_t left = track ? track->open.count : 0; left > kept; left--) {
		if (!track_top(track)->is_doubtful)
			count_left_out(tracks, track->type);
		track->too_deep = 0;
		span_cancel(tracks, track);
	}
}

static void leave_out_all(struct tracks *tracks, struct table *table)
{
	for (size_t i = 0; i < table->size; i++) {
		struct track *track = table->slots[i].value;

		for (; track && track->open.count; pop(tracks, track))
			if (!track_top(track)->is_doubtful)
				count_left_out(tracks, track->type);
		if (track)
			retire(tracks, track);
	}
	table_free(table);
}

void track_set_leave_out(struct tracks *tracks, struct track_set *set, int64_t cpu)
{
	tracks->set = set;
	for (enum span_type type = SPAN_WAIT; type < SPAN_TYPE_COUNT; type++) {
		if (cpu != NO_ID && (type == SPAN_IRQ || type == SPAN_SOFTIRQ))
			spans_leave_out(tracks, track_find(tracks, type, (uint64_t)cpu), 0);
		else
			leave_out_all(tracks, &set->by_key[type]);
	}
}

void tracks_free(struct tracks *tracks)
{
	for (struct track *track; (track = tracks->spare); free(track)) {
		tracks->spare = track->next_spare;
		free(track->path.data);
		free(track->open.items);
	}
}
