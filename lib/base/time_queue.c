#include "base/time_queue.h"

#include "base/file.h"

#define BLOCK_SIZE (64 * KIB)
#define FAN_IN 64 /* files of one level that are merged into one of the next */
#define FILE_BUFFER (32 * KIB)
#define RUN_NUMBER_BITS 48
#define WINDOW_BITS 40 /* leaves a key enough for the number of any run in memory */

/* Holds runs one after another, each as its struct and then its entries. */
struct queue_block {
	struct queue_block *next_spare;
	size_t size, used;
	size_t holders; /* its runs, and the queue while it adds to it */
	uint64_t bytes[];
};

static void release_block(struct time_queue *queue, struct queue_block *block)
{
	if (!block || --block->holders)
		return;
	queue->bytes_in_memory -= block->size;
	if (block->size > BLOCK_SIZE) {
		free(block);
		return;
	}
	block->next_spare = queue->spare_blocks;
	queue->spare_blocks = block;
}

static void start_block(struct time_queue *queue, size_t least)
{
	size_t size = least > BLOCK_SIZE ? least : BLOCK_SIZE;

	release_block(queue, queue->block);
	queue->block = size == BLOCK_SIZE ? queue->spare_blocks : NULL;
	if (queue->block)
		queue->spare_blocks = queue->block->next_spare;
	else
		queue->block = mem_resize(NULL, sizeof *queue->block + size, 1);
	*queue->block = (struct queue_block){ .size = size, .holders = 1 };
	queue->bytes_in_memory += size;
}

static void end_newest_run(struct time_queue *queue)
{
	if (queue->newest) {
		queue->block->used = queue->block->size - queue->room;
		queue->newest->last_time = queue->last_time;
	}
	queue->newest = NULL;
	queue->room = 0;
}

static struct heap_item item_of(struct queue_run *run, uint64_t time, uint32_t cpu)
{
	return (struct heap_item){ time, (uint64_t)cpu << RUN_NUMBER_BITS | run->number, run };
}

/* A run in a file shows one entry at a time. After the last, it is freed. */
static const struct queue_entry *load_entry(struct queue_run *run)
{
	struct input *in = run->file;
	const struct queue_entry *entry;

	if (!input_need(in, sizeof *entry) || !input_need(in, ((const struct queue_entry *)(void *)in->pos)->size)) {
		input_close(in);
		free(in);
		free(run);
		return NULL;
	}
	entry = (const void *)(run->next = in->pos);
	input_consume(in, entry->size);
	run->end = in->pos;
	return entry;
}

static void release_run(struct time_queue *queue, struct queue_run *run)
{
	if (run == queue->newest)
		end_newest_run(queue);
	release_block(queue, run->block);
}

/* After entries were taken from it. */
static void requeue_first_run(struct time_queue *queue)
{
	struct queue_run *run = queue->runs.items[0].stream;
	const struct queue_entry *entry = NULL;

	if (run->next < run->end)
		entry = queue_run_entry(run);
	else if (run->file)
		entry = load_entry(run);
	else
		release_run(queue, run);
	if (!entry) {
		heap_pop(&queue->runs);
		return;
	}
	queue->runs.items[0] = item_of(run, entry->time, entry->cpu);
	heap_advance(&queue->runs, entry->time);
}

static int compare_ranks(const void *left, const void *right)
{
	const struct heap_item *a = left, *b = right;

	return (a->rank > b->rank) - (a->rank < b->rank);
}

static void start_tournament(struct time_queue *queue, uint64_t last)
{
	uint64_t first = queue->runs.items[0].key, *keys;

	queue->window_first = first;
	queue->window_last = last - first < BIT(WINDOW_BITS) ? last : first + BIT(WINDOW_BITS) - 1;
	for (; queue->runs.count && queue->runs.items[0].key <= queue->window_last; heap_pop(&queue->runs))
		*ARRAY_ADD(&queue->players) = queue->runs.items[0];
	qsort(queue->players.items, queue->players.count, sizeof *queue->players.items, compare_ranks);
	keys = tournament_enter(&queue->tournament, queue->players.count);
	for (size_t i = 0; i < queue->players.count; i++)
		keys[i] = tournament_key(&queue->tournament, queue->players.items[i].key - first, i);
	tournament_start(&queue->tournament);
}

static void end_tournament(struct time_queue *queue)
{
	FOR_EACH (player, queue->players.items, queue->players.count) {
		struct queue_run *run = player->stream;

		if (run->next < run->end)
			heap_push(&queue->runs, (struct heap_item){ queue_run_entry(run)->time, player->rank, run });
		else
			release_run(queue, run);
	}
	queue->players.count = 0;
}

const struct queue_entry *time_queue_take_afresh(struct time_queue *queue, uint64_t last)
{
	struct queue_run *first;
	uint64_t second;

	if (queue->leader)
		requeue_first_run(queue);
	queue->leader = NULL;
	end_tournament(queue);
	if (!queue->runs.count || queue->runs.items[0].key > last)
		return NULL;
	first = queue->runs.items[0].stream;
	second = heap_second_key(&queue->runs);
	if (!queue->has_files && second <= last &&
	    second <= (first == queue->newest ? queue->last_time : first->last_time)) {
		start_tournament(queue, last);
		return time_queue_take_winner(queue);
	}
	queue->leader = first;
	/* It takes the ranks to settle a tie. At time 0 this run has won that already. */
	queue->window_last = second > last ? last : second - (second != 0);
	return queue_run_take(first);
}

/*
 * Merges the runs of a level into one file. They are newer than those of any higher level, so the order of arrival
 * holds. Returns how many files the next level then has.
 */
static size_t merge_level(struct time_queue *queue, unsigned level)
{
	struct heap all = queue->runs, others = { 0 };
	struct queue_run *merged = mem_zeroed(1, sizeof *merged);
	const struct queue_entry *entry;
	size_t peers = 1;
	struct output out;

	queue->runs = (struct heap){ 0 };
	FOR_EACH (item, all.items, all.count) {
		const struct queue_run *run = item->stream;

		heap_push(run->level == level ? &queue->runs : &others, *item);
		peers += run->level == level + 1;
	}
	free(all.items);
	output_init(&out, file_open_temporary(), TEMPORARY_NAME);
	queue->has_files = level > 0;
	while ((entry = time_queue_take(queue, UINT64_MAX)))
		output_bytes(&out, entry, entry->size);
	queue->has_files = true;
	output_finish(&out);
	free(queue->runs.items);
	queue->runs = others;
	merged->number = queue->run_count++;
	merged->level = level + 1;
	merged->file = mem_zeroed(1, sizeof *merged->file);
	input_from_temporary(merged->file, out.fd, FILE_BUFFER, queue->diag);
	if ((entry = load_entry(merged)))
		heap_push(&queue->runs, item_of(merged, entry->time, entry->cpu));
	return peers;
}

/* The open files, and so their buffers, stay at a few dozen for each 64-fold growth of the input. */
static void spill(struct time_queue *queue)
{
	for (unsigned level = 0; merge_level(queue, level) >= FAN_IN;)
		level++;
}

void time_queue_begin_run(struct time_queue *queue, uint64_t time, uint32_t cpu, size_t size)
{
	struct queue_run *run;

	end_newest_run(queue);
	if (!queue->block || sizeof *run + size > queue->block->size - queue->block->used) {
		if (queue->bytes_in_memory > (queue->memory_limit ? queue->memory_limit : QUEUE_MEMORY))
			spill(queue);
		start_block(queue, sizeof *run + size);
	}
	run = queue->newest = (void *)((char *)queue->block->bytes + queue->block->used);
	*run = (struct queue_run){ .next = (uint8_t *)(run + 1),
				   .end = (uint8_t *)(run + 1),
				   .number = queue->run_count++,
				   .block = queue->block };
	queue->block->holders++;
	queue->room = queue->block->size - queue->block->used - sizeof *run;
	queue->last_cpu = cpu;
	heap_push(&queue->runs, item_of(run, time, cpu));
}

void time_queue_free(struct time_queue *queue)
{
	release_block(queue, queue->block);
	for (struct queue_block *block; (block = queue->spare_blocks); free(block))
		queue->spare_blocks = block->next_spare;
	free(queue->runs.items);
	free(queue->players.items);
	free(queue->tournament.nodes.items);
}
