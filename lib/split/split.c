#include "split/split.h"

#include "split/pick.h"

#define UNKNOWN_VALUE "unknown"
#define COPY_SIZE (256 * KIB)

struct event_count {
	const struct interned *name;
	uint64_t samples;
	bool is_picked;
};

void split_init(struct splitter *s, enum split_key key, const char *directory, const struct stat *input,
		struct writer *writer, struct diag *diag)
{
	static const char *const prefixes[] = { [SPLIT_CPU] = "cpu", [SPLIT_PID] = "pid", [SPLIT_EVENT] = "event" };

	*s = (struct splitter){ .key = key, .diag = diag, .writer = writer, .history.writer = writer };
	s->switch_keys = switch_keys();
	tracepoints_init(&s->tracepoints, diag);
	shards_init(&s->shards, directory, prefixes[key], input);
	output_init(&s->line, -1, directory);
	writer->out = &s->line;
}

static void copy_range(struct splitter *s, struct shard *shard, const struct journal *journal, uint64_t from,
		       uint64_t to)
{
	for (size_t len; from < to; from += len) {
		len = size_min(to - from, COPY_SIZE);
		journal_read(journal, from, shard_extend(&s->shards, shard, len), len);
	}
}

static void copy_common(struct splitter *s, struct shard *shard, uint64_t to)
{
	copy_range(s, shard, &s->common, shard->common_copied, to);
	shard->common_copied = u64_max(to, shard->common_copied);
}

/* Copies the sideband records that the shard has not had yet. One for an unknown pid or cpu needs those of all. */
static void catch_up(struct splitter *s, struct shard *shard)
{
	struct history *history = &s->history;

	history_trace(history, shard->id, shard->linked_copied);
	while (history->trail.count) {
		struct link link = history_link(history, history->trail.items[--history->trail.count]);

		copy_common(s, shard, link.common_before);
		copy_range(s, shard, &history->journal, link.text, link.text + link.len);
	}
	shard->linked_copied = history->last_link;
	copy_common(s, shard, journal_size(&s->common));
}

static int64_t id_of(const struct splitter *s, const struct record *r)
{
	return s->key == SPLIT_CPU ? r->cpu : s->key == SPLIT_PID ? r->pid : NO_ID;
}

static struct shard *shard_of(struct splitter *s, const struct record *r, bool may_add)
{
	char digits[PUT_MAX];
	int64_t id = id_of(s, r);
	struct str value = str_of(UNKNOWN_VALUE);
	struct shard *shard;

	if (id >= 0)
		value = (struct str){ digits, (size_t)(put_signed(digits, id) - digits) };
	else if (s->key == SPLIT_EVENT && perf_kind_of(r) == KIND_SAMPLE && record_has(r, SAMPLE_EVENT))
		value = record_str(r, SAMPLE_EVENT);
	shard = shards_find(&s->shards, value);
	if (shard || !may_add)
		return shard;
	shard = shards_add(&s->shards, value);
	if (shard)
		shard->id = id;
	else
		diag_damage(s->diag, NO_OFFSET, "a line is left out, as it would pass the limit of %d shards",
			    SHARDS_LIMIT);
	return shard;
}

static void add_to_shard(struct splitter *s, struct shard *shard, const struct record *r)
{
	struct buffer *line = &s->line.buffer;

	if (!shard)
		return;
	catch_up(s, shard);
	writer_put(s->writer, r);
	memcpy(shard_extend(&s->shards, shard, line->len), line->data, line->len);
	line->len = 0;
}

/* A new process continues its parent's history, and so gets the maps and the name that it inherits. */
static void add_to_history(struct splitter *s, const struct record *r)
{
	int64_t parent = perf_kind_of(r) == KIND_FORK ? (int64_t)record_number(r, FORK_PPID, 0) : r->pid;

	if (s->key == SPLIT_PID && parent != r->pid && !record_has(r, FORK_SYNTHETIC)) {
		struct shard *reused = shard_of(s, r, false);

		if (reused) {
			catch_up(s, reused);
			reused->linked_copied = 0;
		}
		history_inherit(&s->history, r, journal_size(&s->common));
	}
	history_add(&s->history, id_of(s, r), r, journal_size(&s->common));
}

enum route { TO_NONE, TO_ALL, TO_OWN_SHARD, TO_OWN_HISTORY, TO_OWN_IF_ANY };

static enum route route_of(const struct splitter *s, const struct record *r)
{
	bool by_pid = s->key == SPLIT_PID && r->pid >= 0;

	switch (perf_kind_of(r)) {
	case KIND_FINISHED_ROUND:
	case KIND_COMPRESSED:
	case KIND_COMPRESSED2:
		return TO_NONE;
	case KIND_PICKED:
		return s->key == SPLIT_EVENT ? TO_NONE : TO_ALL;
	case KIND_AUXTRACE:
		return TO_OWN_SHARD;
	case KIND_MMAP:
	case KIND_MMAP2:
		return by_pid && record_number(r, MMAP_MODE, MODE_USER) == MODE_USER ? TO_OWN_HISTORY : TO_ALL;
	case KIND_COMM:
	case KIND_FORK:
		return by_pid ? TO_OWN_HISTORY : TO_ALL;
	case KIND_SWITCH:
	case KIND_SWITCH_CPU_WIDE:
		return by_pid ? TO_OWN_IF_ANY : id_of(s, r) >= 0 ? TO_OWN_HISTORY : TO_ALL;
	case KIND_EXIT:
	case KIND_NAMESPACES:
	case KIND_CALLCHAIN_DEFERRED:
	case KIND_ITRACE_START:
	case KIND_READ:
		return by_pid ? TO_OWN_IF_ANY : TO_ALL;
	default:
		return r->kind->role == ROLE_SIDEBAND ? TO_ALL : TO_OWN_SHARD;
	}
}

static void keep_for_all(struct splitter *s)
{
	journal_add(&s->common, s->line.buffer.data, s->line.buffer.len);
	s->line.buffer.len = 0;
}

static struct event_count *count_of(struct splitter *s, struct str event)
{
	const struct interned *name = intern_add(&s->events, event);

	if (name->number == s->event_counts.count)
		*ARRAY_ADD(&s->event_counts) = (struct event_count){ .name = name };
	return &s->event_counts.items[name->number];
}

static uint64_t mark_of(const struct shard *shard, const struct event_count *event)
{
	return (uint64_t)shard->number << 32 | event->name->number;
}

/* An event's shard says whose it is, as it has the ATTR lines of all. */
static void note_sample(struct splitter *s, struct shard *shard, const struct record *sample)
{
	struct event_count *event = count_of(s, record_str(sample, SAMPLE_EVENT));
	struct record picked;

	event->samples++;
	if (table_get(&s->sampled, mark_of(shard, event)))
		return;
	table_put(&s->sampled, mark_of(shard, event), shard);
	picked_record(&picked, event->name->text);
	if (s->key == SPLIT_EVENT)
		add_to_shard(s, shard, &picked);
}

/* If the thread that comes to the CPU left it in another process's shard, that shard gets a SWITCH line. */
static void note_switch(struct splitter *s, struct shard *own, const struct record *sample)
{
	const struct sampled_event *event = events_find(&s->declared, record_str(sample, SAMPLE_EVENT),
							record_number(sample, SAMPLE_ATTR, NO_ATTR));
	struct record switch_in;
	struct shard *other;
	uint64_t next;

	if (!event->is_switch)
		return;
	table_put(&s->switch_shards, own->number, own);
	if (sample->tid > 0)
		table_put(&s->waiting, (uint64_t)sample->tid, own);
	if (!switch_next_thread(&s->switch_keys, &s->tracepoints, sample, &next) ||
	    !(other = table_get(&s->waiting, next)))
		return;
	table_remove(&s->waiting, next);
	record_start(&switch_in, &perf_kinds[KIND_SWITCH]);
	switch_in.time = sample->time;
	switch_in.cpu = sample->cpu;
	switch_in.pid = other->id;
	switch_in.tid = (int64_t)next;
	record_set(&switch_in, SWITCH_DIRECTION, DIRECTION_IN);
	if (s->key == SPLIT_PID && other != own)
		add_to_shard(s, other, &switch_in);
}

void split_take(void *context, const struct record *record)
{
	struct splitter *s = context;
	enum route route = route_of(s, record);
	struct shard *shard =
		route == TO_OWN_SHARD || route == TO_OWN_IF_ANY ? shard_of(s, record, route == TO_OWN_SHARD) : NULL;

	keep_for_all(s);
	if (perf_kind_of(record) == KIND_ATTR)
		events_declare(&s->declared, record);
	if (perf_kind_of(record) != KIND_SAMPLE) {
		tracepoints_note(&s->tracepoints, record);
	} else if (shard) {
		note_sample(s, shard, record);
		note_switch(s, shard, record);
	}
	if (perf_kind_of(record) == KIND_PICKED)
		s->has_picked = count_of(s, record_str(record, PICKED_EVENT))->is_picked = true;
	if (route == TO_ALL)
		writer_put(s->writer, record);
	add_to_shard(s, shard, record);
	if (route == TO_OWN_HISTORY)
		add_to_history(s, record);
	else if (route == TO_OWN_IF_ANY)
		history_add(&s->history, NO_ID, record, journal_size(&s->common));
}

/* So that all shards fold the same event, one that lacks some event's samples is told which events have any. */
static void name_sampled_events(struct splitter *s, struct shard *shard)
{
	bool lacks_one = false;
	struct record picked;

	FOR_EACH (event, s->event_counts.items, s->event_counts.count)
		lacks_one |= event->samples && !table_get(&s->sampled, mark_of(shard, event));
	FOR_EACH (event, s->event_counts.items, s->event_counts.count) {
		picked_record(&picked, event->name->text);
		record_set(&picked, PICKED_SAMPLES, event->samples);
		if (lacks_one && event->samples && event->is_picked == s->has_picked)
			add_to_shard(s, shard, &picked);
	}
}

void split_end_data(void *context)
{
	struct splitter *s = context;
	struct record description;

	keep_for_all(s);
	record_start(&description, &perf_kinds[KIND_SHARD]);
	record_set(&description, SHARD_SWITCH_SHARDS, s->switch_shards.count);
	for (size_t i = 0; s->key == SPLIT_CPU && s->switch_shards.count > 1 && i < s->shards.all.count; i++) {
		description.cpu = s->shards.all.items[i]->id;
		add_to_shard(s, table_get(&s->switch_shards, i), &description);
	}
	for (size_t i = 0; s->key != SPLIT_EVENT && s->event_counts.count > 1 && i < s->shards.all.count; i++)
		name_sampled_events(s, s->shards.all.items[i]);
}

void split_finish(struct splitter *s)
{
	keep_for_all(s);
	for (size_t i = 0; i < s->shards.all.count; i++)
		catch_up(s, s->shards.all.items[i]);
	if (!s->shards.all.count && s->diag->status == STATUS_CLEAN)
		diag_warn(s->diag, "the input has no data lines, so no shard was written");
	shards_finish(&s->shards);
	output_finish(&s->line);
	journal_free(&s->common);
	history_free(&s->history);
	events_free(&s->declared);
	tracepoints_free(&s->tracepoints);
	table_free(&s->waiting);
	table_free(&s->switch_shards);
	intern_free(&s->events);
	table_free(&s->sampled);
	free(s->event_counts.items);
}
