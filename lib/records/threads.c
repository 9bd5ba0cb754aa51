#include "records/threads.h"

#include "base/sort/sort.h"

#define HISTORY_MAX INT32_MAX /* which memory could hardly hold */

struct thread {
	union {
		struct thread_state *states; /* in time order */
		struct thread *next_spare;
	};
	uint32_t count, capacity;
	uint64_t exit_number;	   /* from 1; 0 while it lives */
	struct thread_state first; /* all the room that most threads need */
};

struct thread_exit {
	int64_t tid;
	uint64_t time;
};

static struct thread *add_thread(struct threads *threads, int64_t tid, struct thread_state state)
{
	struct thread *thread = threads->spare ? threads->spare : arena_alloc(&threads->names.arena, sizeof *thread);

	threads->spare = thread->next_spare;
	*thread = (struct thread){ .states = &thread->first, .count = 1, .capacity = 1, .first = state };
	table_put(&threads->by_tid, (uint64_t)tid, thread);
	return thread;
}

static struct thread_state *extend_history(struct threads *threads, struct thread *thread)
{
	bool was_short = thread->capacity == 1;

	if (thread->count == thread->capacity) {
		thread->states =
			mem_resize(was_short ? NULL : thread->states, thread->capacity, 2 * sizeof *thread->states);
		thread->capacity *= 2;
		threads->has_long_histories = true;
	}
	if (was_short)
		thread->states[0] = thread->first;
	return &thread->states[thread->count++];
}

static struct thread_state *add_state(struct threads *threads, int64_t tid, struct thread_state state)
{
	struct thread *thread = table_get(&threads->by_tid, (uint64_t)tid);
	struct thread_state *last;

	if (!thread)
		return add_thread(threads, tid, state)->states;
	last = &thread->states[thread->count - 1];
	if (state.since <= last->since)
		state.since = last->since;
	else if (threads->keeps_history && thread->count < HISTORY_MAX)
		last = extend_history(threads, thread);
	thread->exit_number = 0;
	*last = state;
	return last;
}

static void free_history(struct thread *thread)
{
	if (thread && thread->capacity > 1)
		free(thread->states);
}

/* If its number has gone to another thread since, only the history up to the exit goes. */
static void forget(struct threads *threads, struct thread_exit exit, uint64_t number)
{
	struct thread *thread = table_get(&threads->by_tid, (uint64_t)exit.tid);
	uint32_t past = 0;

	if (!thread)
		return;
	if (thread->exit_number == number) {
		table_remove(&threads->by_tid, (uint64_t)exit.tid);
		free_history(thread);
		thread->next_spare = threads->spare;
		threads->spare = thread;
		return;
	}
	while (past + 1 < thread->count && thread->states[past].since <= exit.time)
		past++;
	thread->count -= past;
	memmove(thread->states, thread->states + past, thread->count * sizeof *thread->states);
}

static void note_exit(struct threads *threads, struct thread_exit exit)
{
	struct thread *thread;
	struct thread_exit *slot;

	if (threads->exits.count < EXITS_REMEMBERED)
		*ARRAY_ADD(&threads->exits) = exit;
	slot = &threads->exits.items[threads->exit_count++ % EXITS_REMEMBERED];
	if (threads->exit_count > EXITS_REMEMBERED)
		forget(threads, *slot, threads->exit_count - EXITS_REMEMBERED);
	*slot = exit;
	if ((thread = table_get(&threads->by_tid, (uint64_t)exit.tid)))
		thread->exit_number = threads->exit_count;
}

struct thread_state *threads_get(struct threads *threads, uint64_t id)
{
	struct thread *thread = table_get(&threads->by_tid, id);

	return thread ? thread->states : add_state(threads, (int64_t)id, (struct thread_state){ .pid = NO_ID });
}

const struct thread_state *threads_find(struct threads *threads, int64_t tid, uint64_t time)
{
	const struct thread *thread = table_get(&threads->by_tid, (uint64_t)tid);

	if (!thread && tid)
		return NULL;
	if (!thread)
		return add_state(threads, 0,
				 (struct thread_state){ .comm = intern_add(&threads->names, str_of("swapper")) });
	return &thread->states[COUNT_UP_TO(thread->states + 1, thread->count - 1, since, time)];
}

bool foretells_late_data(const struct record *r)
{
	return perf_kind_of(r) == KIND_AUXTRACE_INFO ||
	       (perf_kind_of(r) == KIND_ATTR && str_starts(record_str(r, ATTR_EVENT), OFF_CPU_EVENT));
}

void threads_note(struct threads *threads, const struct record *r)
{
	enum perf_kind kind = perf_kind_of(r);
	struct thread_state state = { .since = r->time == NO_TIME ? 0 : r->time, .pid = r->pid };

	threads->keeps_exited |= foretells_late_data(r);
	if (r->tid < 0)
		return;
	if (kind == KIND_COMM && record_has(r, COMM_COMM)) {
		state.comm = intern_add(&threads->names, record_str(r, COMM_COMM));
		add_state(threads, r->tid, state);
	} else if (kind == KIND_EXIT && !threads->keeps_exited) {
		note_exit(threads, (struct thread_exit){ r->tid, state.since });
	} else if (kind == KIND_FORK) {
		/* A FORK that perf synthesized for a running task does not mean that it has its parent's name. */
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
	for (size_t i = 0; threads->has_long_histories && i < threads->by_tid.size; i++)
		free_history(threads->by_tid.slots[i].value);
	free(threads->exits.items);
	table_free(&threads->by_tid);
	intern_free(&threads->names);
	*threads = (struct threads){ .keeps_history = threads->keeps_history };
}
