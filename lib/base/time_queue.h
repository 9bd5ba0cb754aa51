/*
 * Gives entries back in order of time, then CPU, then arrival, in bounded memory. They arrive as sorted runs, a CPU's
 * buffer at a time, so there is no sorting, only merging. What does not fit in memory is merged into temporary files.
 */
#ifndef BASE_TIME_QUEUE_H
#define BASE_TIME_QUEUE_H

#include "base/heap.h"
#include "base/input.h"
#include "base/tournament.h"

#define QUEUE_CPU_LIMIT 65536 /* every CPU number is below this */
#define QUEUE_MEMORY (12 * MIB)

struct queue_entry {
	uint64_t time;
	uint32_t cpu;
	uint32_t size; /* with this head; a multiple of 8 */
	uint64_t body[];
};

struct queue_run {
	_Alignas(8) uint8_t *next;
	uint8_t *end;
	uint64_t number;
	uint64_t last_time;	   /* of a run in memory that no longer grows */
	unsigned level;		   /* 0 in memory; a file is merged from the level below */
	struct queue_block *block; /* that holds a run in memory */
	struct input *file;
};

/* Begin with all zeros and `diag`. */
struct time_queue {
	struct diag *diag;
	struct heap runs;
	uint64_t run_count;
	struct queue_block *block, *spare_blocks;
	size_t bytes_in_memory;
	size_t memory_limit; /* may be set at any time; 0 stands for QUEUE_MEMORY */
	struct queue_run *newest;
	size_t room; /* for it to grow; 0 once it may not */
	uint64_t last_time;
	uint32_t last_cpu;

	/* Entries are taken a window of time at once. The leader is a run that alone has entries in the window. */
	uint64_t window_first, window_last;
	struct queue_run *leader;
	/* If several runs overlap in the window, they leave the heap in the order of their ranks, for a tournament. */
	struct tournament tournament;
	ARRAY(struct heap_item) players;
	bool has_files; /* runs have spilled to disk, so they are merged with the heap only */
};

void time_queue_begin_run(struct time_queue *queue, uint64_t time, uint32_t cpu, size_t size);
const struct queue_entry *time_queue_take_afresh(struct time_queue *queue, uint64_t last);
/* It must be empty. */
void time_queue_free(struct time_queue *queue);

/* Returns the body of a new entry, aligned to 8, for the caller to fill before the next call. */
static inline void *time_queue_add(struct time_queue *queue, uint64_t time, uint32_t cpu, size_t body_size)
{
	size_t size = sizeof(struct queue_entry) + ((body_size + 7) & ~(size_t)7);
	struct queue_entry *entry;

	if (UNLIKELY(time < queue->last_time || cpu != queue->last_cpu || size > queue->room))
		time_queue_begin_run(queue, time, cpu, size);
	entry = (void *)queue->newest->end;
	queue->newest->end += size;
	queue->room -= size;
	queue->last_time = time;
	store64((char *)entry + size - 8, 0, false);
	*entry = (struct queue_entry){ time, cpu, (uint32_t)size };
	return entry->body;
}

static inline const struct queue_entry *queue_run_entry(const struct queue_run *run)
{
	return (const void *)run->next;
}

static inline bool queue_run_has_up_to(const struct queue_run *run, uint64_t last)
{
	return run->next < run->end && queue_run_entry(run)->time <= last;
}

static inline const struct queue_entry *queue_run_take(struct queue_run *run)
{
	const struct queue_entry *entry = queue_run_entry(run);

	run->next += entry->size;
	/* There may be more runs than the CPU follows by itself. */
	__builtin_prefetch(run->next + size_min((size_t)(run->end - run->next), 128));
	return entry;
}

ALWAYS_INLINE const struct queue_entry *time_queue_take_winner(struct time_queue *queue)
{
	size_t player = tournament_player(&queue->tournament);
	struct queue_run *run = queue->players.items[player].stream;
	const struct queue_entry *entry = queue_run_take(run);
	uint64_t key = KNOCKED_OUT;

	if (queue_run_has_up_to(run, queue->window_last))
		key = tournament_key(&queue->tournament, queue_run_entry(run)->time - queue->window_first, player);
	tournament_replay(&queue->tournament, key);
	return entry;
}

/*
 * Takes the earliest entry, which lasts until the next call. NULL if it comes after that time or there is none; only
 * then may the time change, or entries be added.
 */
ALWAYS_INLINE const struct queue_entry *time_queue_take(struct time_queue *queue, uint64_t last)
{
	struct queue_run *leader = queue->leader;

	if (leader && queue_run_has_up_to(leader, queue->window_last))
		return queue_run_take(leader);
	if (UNLIKELY(!tournament_is_on(&queue->tournament)))
		return time_queue_take_afresh(queue, last);
	return time_queue_take_winner(queue);
}

#endif
