#include "split/split.h"

#include "split/pick.h"

#define UNKNOWN_VALUE "unknown"
#define COPY_SIZE (256 * KIB)

/* Precedes each line in the linked journal. A link is the position just past this struct; 0 is none. */
struct link {
	uint64_t previous_own, previous_any;
	uint64_t common_before; /* the size of the common journal at the time */
	uint64_t len;
};

void split_init(struct splitter *s, enum split_key key, const char *directory, struct writer *writer, struct diag *diag)
{
	static const char *const prefixes[] = { [SPLIT_CPU] = "cpu", [SPLIT_PID] = "pid", [SPLIT_EVENT] = "event" };

	*s = (struct splitter){ .key = key, .diag = diag, .writer = writer };
	shards_init(&s->shards, directory, prefixes[key]);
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
	shard->common_copied = to > shard->common_copied ? to : shard->common_copied;
}

static struct link link_at(const struct splitter *s, uint64_t at)
{
	struct link link;

	journal_read(&s->linked, at - sizeof link, &link, sizeof link);
	return link;
}

static uint64_t *last_link_of(struct splitter *s, int64_t id)
{
	uint64_t *last = table_get(&s->last_links, (uint64_t)id);

	if (!last)
		table_put(&s->last_links, (uint64_t)id, last = arena_alloc(&s->shards.by_value.arena, sizeof *last));
	return last;
}

/* Copies the sideband records that the shard has not had yet. One for an unknown pid or cpu needs those of all. */
static void catch_up(struct splitter *s, struct shard *shard)
{
	uint64_t at = shard->id < 0 ? s->last_link : *last_link_of(s, shard->id);

	for (; at > shard->linked_copied;
	     at = shard->id < 0 ? link_at(s, at).previous_any : link_at(s, at).previous_own)
		*ARRAY_ADD(&s->trail) = at;
	while (s->trail.count) {
		struct link link = link_at(s, at = s->trail.items[--s->trail.count]);

		copy_common(s, shard, link.common_before);
		copy_range(s, shard, &s->linked, at, at + link.len);
	}
	shard->linked_copied = s->last_link;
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
	struct span value = span_of(UNKNOWN_VALUE);
	struct shard *shard;

	if (id >= 0)
		value = (struct span){ digits, (size_t)(put_signed(digits, id) - digits) };
	else if (s->key == SPLIT_EVENT && perf_kind_of(r) == KIND_SAMPLE && record_has(r, SAMPLE_EVENT))
		value = record_span(r, SAMPLE_EVENT);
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

static void add_to_shard(struct splitter *s, struct shard *shard, struct span line)
{
	if (!shard)
		return;
	catch_up(s, shard);
	memcpy(shard_extend(&s->shards, shard, line.len), line.data, line.len);
}

static uint64_t add_link(struct splitter *s, uint64_t previous_own, struct span line)
{
	struct link link = { previous_own, s->last_link, journal_size(&s->common), line.len };

	journal_add(&s->linked, &link, sizeof link);
	s->last_link = journal_size(&s->linked);
	journal_add(&s->linked, line.data, line.len);
	return s->last_link;
}

/* A new process continues its parent's chain, and so gets the maps and the name that it inherits. */
static void add_to_chain(struct splitter *s, const struct record *r, struct span line)
{
	int64_t parent = perf_kind_of(r) == KIND_FORK ? (int64_t)record_number(r, FORK_PPID, 0) : r->pid;
	uint64_t *last = last_link_of(s, id_of(s, r));

	if (s->key == SPLIT_PID && parent != r->pid && !record_has(r, FORK_SYNTHETIC)) {
		struct shard *reused = shard_of(s, r, false);

		if (reused) {
			catch_up(s, reused);
			reused->linked_copied = 0;
		}
		*last = *last_link_of(s, parent);
	}
	*last = add_link(s, *last, line);
}

enum route { TO_NONE, TO_ALL, TO_OWN_SHARD, TO_OWN_CHAIN, TO_OWN_IF_ANY };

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
		return by_pid && record_number(r, MMAP_MODE, MODE_USER) == MODE_USER ? TO_OWN_CHAIN : TO_ALL;
	case KIND_COMM:
	case KIND_FORK:
		return by_pid ? TO_OWN_CHAIN : TO_ALL;
	case KIND_SWITCH:
	case KIND_SWITCH_CPU_WIDE:
		return by_pid ? TO_OWN_IF_ANY : id_of(s, r) >= 0 ? TO_OWN_CHAIN : TO_ALL;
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

/* An event's shard says whose it is, as it has the ATTR lines of all. */
static void name_event(struct splitter *s, struct shard *shard, const struct record *sample)
{
	struct record picked;

	picked_record(&picked, record_span(sample, SAMPLE_EVENT));
	writer_put(s->writer, &picked);
	add_to_shard(s, shard, buffer_span(&s->line.buffer));
	s->line.buffer.len = 0;
}

void split_take(struct splitter *s, const struct record *record)
{
	size_t shard_count = s->shards.all.count;
	enum route route = route_of(s, record);
	struct shard *shard =
		route == TO_OWN_SHARD || route == TO_OWN_IF_ANY ? shard_of(s, record, route == TO_OWN_SHARD) : NULL;
	struct span line;

	keep_for_all(s);
	if (s->key == SPLIT_EVENT && s->shards.all.count > shard_count && perf_kind_of(record) == KIND_SAMPLE)
		name_event(s, shard, record);
	if (route != TO_NONE)
		writer_put(s->writer, record);
	if (route == TO_ALL)
		return;
	line = buffer_span(&s->line.buffer);
	add_to_shard(s, shard, line);
	if (route == TO_OWN_CHAIN)
		add_to_chain(s, record, line);
	else if (route == TO_OWN_IF_ANY)
		add_link(s, 0, line);
	s->line.buffer.len = 0;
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
	journal_free(&s->linked);
	table_free(&s->last_links);
	free(s->trail.items);
}
