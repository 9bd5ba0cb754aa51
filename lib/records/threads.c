#include "records/threads.h"

#include "base/mem.h"

/* Its states are in time order. */
struct thread {
	struct thread_state *states;
	size_t count, capacity;
	struct thread_state first; /* all the room that most threads need */
};

static struct thread_state *add_state(struct threads *threads, int64_t tid, struct thread_state state)
{
	struct thread *thread = table_get(&threads->by_tid, (uint64_t)tid);
	struct arena *arena = &threads->names.arena;

	if (!thread) {
		thread = arena_alloc(arena, sizeof *thread);
		thread->states = &thread->first;
		thread->count = thread->capacity = 1;
		table_put(&threads->by_tid, (uint64_t)tid, thread);
	} else if (state.since <= thread->states[thread->count - 1].since) {
		state.since = thread->states[thread->count - 1].since;
	} else if (threads->keeps_history && thread->count++ == thread->capacity) {
		size_t size = thread->capacity * sizeof state;

		thread->states = memcpy(arena_alloc(arena, 2 * size), thread->states, size);
		thread->capacity *= 2;
	}
	thread->states[thread->count - 1] = state;
	return &thread->states[thread->count - 1];
}

struct thread_state *threads_get(struct threads *threads, uint64_t id)
{
	struct thread *thread = table_get(&threads->by_tid, id);

	return thread ? thread->states : add_state(threads, (int64_t)id, (struct thread_state){ .pid = NO_ID });
}

const struct thread_state *threads_find(struct threads *threads, int64_t tid, uint64_t time)
{
	const struct thread *thread = table_get(&threads->by_tid, (uint64_t)tid);
	size_t low = 0, high;

	if (!thread && tid)
		return NULL;
	if (!thread)
		return add_state(threads, 0,
				 (struct thread_state){ .comm = intern_add(&threads->names, span_of("swapper")) });
	for (high = thread->count; high - low > 1;) {
		size_t middle = low + (high - low) / 2;

		*(thread->states[middle].since <= time ? &low : &high) = middle;
	}
	return &thread->states[low];
}

void threads_note(struct threads *threads, const struct record *r)
{
	enum perf_kind kind = perf_kind_of(r);
	struct thread_state state = { .since = r->time == NO_TIME ? 0 : r->time, .pid = r->pid };

	if (r->tid < 0)
		return;
	if (kind == KIND_COMM && record_has(r, COMM_COMM)) {
		state.comm = intern_add(&threads->names, record_span(r, COMM_COMM));
		add_state(threads, r->tid, state);
	} else if (kind == KIND_FORK) {
		/* A FORK that perf made up for a running task does not mean that it bears its parent's name. */
		bool synthetic = record_number(r, FORK_SYNTHETIC, 0);
		const struct thread_state *model = threads_find(
			threads, synthetic ? r->tid : (int64_t)record_number(r, FORK_PTID, UINT64_MAX), NO_TIME);

		state.comm = model ? model->comm : NULL;
		add_state(threads, r->tid, state);
	} else if ((kind == KIND_MMAP || kind == KIND_MMAP2 || kind == KIND_ITRACE_START) && r->pid >= 0 && r->tid &&
		   !table_get(&threads->by_tid, (uint64_t)r->tid)) {
		add_state(threads, r->tid, state);
	}
}

void threads_free(struct threads *threads)
{
	table_free(&threads->by_tid);
	intern_free(&threads->names);
}
