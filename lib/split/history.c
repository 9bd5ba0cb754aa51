#include "split/history.h"

#define INHERITANCE_SLACK 32 /* lines that may be out of date before it pays to look */

struct owner {
	uint64_t own, inherited; /* the last link of each list */
	uint64_t count, kept;	 /* of inherited lines: now, and after they were last cut down */
	bool lacks_names;	 /* which that drops */
};

static struct owner *owner_of(struct history *h, int64_t id)
{
	struct owner *owner = table_get(&h->owners, (uint64_t)id);

	if (!owner)
		table_put(&h->owners, (uint64_t)id, owner = arena_alloc(&h->arena, sizeof *owner));
	return owner;
}

struct link history_link(const struct history *h, uint64_t at)
{
	struct link link;

	journal_read(&h->journal, at - sizeof link, &link, sizeof link);
	return link;
}

static uint64_t add_link(struct history *h, const struct link *link)
{
	journal_add(&h->journal, link, sizeof *link);
	return journal_size(&h->journal);
}

static void add_text(struct history *h, struct link *link, const struct record *r)
{
	struct buffer *line = &h->writer->out->buffer;

	writer_put(h->writer, r);
	link->text = journal_size(&h->journal);
	link->len = line->len;
	journal_add(&h->journal, line->data, line->len);
	line->len = 0;
}

static struct link link_of(const struct record *r, uint64_t common_before)
{
	enum perf_kind kind = perf_kind_of(r);
	struct link link = { .common_before = common_before, .pid = r->pid, .time = r->time };

	if (kind == KIND_MMAP || kind == KIND_MMAP2) {
		link.role = LINK_MAP;
		link.start = record_number(r, MMAP_ADDR, 0);
		link.size = record_number(r, MMAP_LEN, 0);
	} else if (kind == KIND_COMM && record_has(r, COMM_EXEC)) {
		link.role = LINK_EXEC;
	} else if (kind == KIND_FORK && !record_has(r, FORK_SYNTHETIC)) {
		link.parent = (int64_t)record_number(r, FORK_PPID, 0);
		link.role = link.parent == r->pid ? LINK_OTHER : LINK_BIRTH;
	}
	return link;
}

void history_add(struct history *h, int64_t id, const struct record *r, uint64_t common_before)
{
	struct owner *owner = id < 0 ? &(struct owner){ 0 } : owner_of(h, id);
	struct link link = link_of(r, common_before);

	threads_note(&h->threads, r);
	add_text(h, &link, r);
	link.previous_own = owner->own;
	link.previous_inherited = owner->inherited;
	link.previous_any = h->last_link;
	owner->own = owner->inherited = h->last_link = add_link(h, &link);
	owner->count++;
}

/* A FORK line that passes over the generations in between. */
static void reparent(struct history *h, struct link *birth, int64_t ancestor)
{
	struct record r;

	record_start(&r, &perf_kinds[KIND_FORK]);
	r.time = birth->time;
	r.pid = r.tid = birth->pid;
	record_set(&r, FORK_PPID, (uint64_t)ancestor);
	record_set(&r, FORK_PTID, (uint64_t)ancestor);
	birth->parent = ancestor;
	add_text(h, birth, &r);
}

/* Whether a later map began at the same address and was as large. Otherwise notes this one. */
static bool is_replaced(struct table *sizes, struct arena *arena, const struct link *map)
{
	uint64_t *size = table_get(sizes, map->start);

	if (size && *size >= map->size)
		return true;
	if (!size)
		table_put(sizes, map->start, size = arena_alloc(arena, sizeof *size));
	*size = map->size;
	return false;
}

/* Keeps the maps since the last exec that still show, and a FORK line from each process that made one to the next. */
static void cut_down(struct history *h, struct owner *owner)
{
	ARRAY(struct link) kept = { 0 };
	struct link link = { 0 }, birth = { 0 };
	struct table sizes = { 0 };
	struct arena arena = { 0 };

	for (uint64_t at = owner->inherited; at && link.role != LINK_EXEC; at = link.previous_inherited) {
		link = history_link(h, at);
		if (link.role == LINK_BIRTH && birth.role != LINK_BIRTH)
			birth = link;
		if (link.role != LINK_MAP || is_replaced(&sizes, &arena, &link))
			continue;
		if (birth.role == LINK_BIRTH && birth.parent != link.pid)
			reparent(h, &birth, link.pid);
		if (birth.role == LINK_BIRTH)
			*ARRAY_ADD(&kept) = birth;
		birth.role = LINK_OTHER;
		*ARRAY_ADD(&kept) = link;
	}
	*owner = (struct owner){ .own = owner->own, .count = kept.count, .kept = kept.count, .lacks_names = true };
	while (kept.count--) {
		kept.items[kept.count].previous_inherited = owner->inherited;
		owner->inherited = add_link(h, &kept.items[kept.count]);
	}
	free(kept.items);
	table_free(&sizes);
	arena_free(&arena);
}

/* Tells the child's shard the name of the thread that forked it. */
static void inherit_name(struct history *h, struct owner *child, const struct record *fork, uint64_t common_before)
{
	struct link link = { .previous_inherited = child->inherited, .common_before = common_before };
	const struct thread_state *thread;
	struct record r;

	record_start(&r, &perf_kinds[KIND_COMM]);
	r.time = fork->time;
	r.pid = (int64_t)record_number(fork, FORK_PPID, 0);
	r.tid = (int64_t)record_number(fork, FORK_PTID, UINT64_MAX);
	thread = threads_find(&h->threads, r.tid, NO_TIME);
	if (!thread || !thread->comm)
		return;
	record_set_str(&r, COMM_COMM, thread->comm->text);
	add_text(h, &link, &r);
	child->inherited = add_link(h, &link);
	child->count++;
}

void history_inherit(struct history *h, const struct record *fork, uint64_t common_before)
{
	struct owner *parent = owner_of(h, (int64_t)record_number(fork, FORK_PPID, 0)), *child = owner_of(h, fork->pid);

	if (parent->count > 2 * parent->kept + INHERITANCE_SLACK)
		cut_down(h, parent);
	*child = *parent;
	if (child->lacks_names)
		inherit_name(h, child, fork, common_before);
	child->lacks_names = false;
}

void history_trace(struct history *h, int64_t id, uint64_t after)
{
	bool is_inherited = false;

	h->trail.count = 0;
	for (uint64_t at = id < 0 ? h->last_link : owner_of(h, id)->own; at > after;) {
		struct link link = history_link(h, at);

		*ARRAY_ADD(&h->trail) = at;
		is_inherited |= link.role == LINK_BIRTH;
		at = id < 0 ? link.previous_any : is_inherited ? link.previous_inherited : link.previous_own;
	}
}

void history_free(struct history *h)
{
	journal_free(&h->journal);
	table_free(&h->owners);
	arena_free(&h->arena);
	threads_free(&h->threads);
	free(h->trail.items);
}
