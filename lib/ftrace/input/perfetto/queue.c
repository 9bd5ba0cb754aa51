#include "ftrace/input/perfetto/queue.h"

#include "base/file.h"

#define MEMORY_SHARE (12 * MIB)
#define WINDOW_SIZE (8 * KIB)
#define RUN_NUMBER_BITS 48

struct run {
	const char *next, *end; /* whole entries */
	uint64_t number;
	size_t cost;	      /* counted against the share of memory */
	struct input *window; /* for a run in the file */
	uint64_t entries[];
};

static const struct entry *first_entry(const struct run *run)
{
	return (const struct entry *)run->next;
}

static uint64_t rank_of(const struct run *run)
{
	return (uint64_t)first_entry(run)->cpu << RUN_NUMBER_BITS | run->number;
}

static void add_run(struct queue *queue, struct run *run)
{
	run->number = queue->run_count++;
	heap_push(&queue->heap, (struct heap_item){ first_entry(run)->time, rank_of(run), run });
}

static void free_run(struct queue *queue, struct run *run)
{
	queue->bytes_in_memory -= run->cost;
	if (run->window) {
		queue->runs_in_file--;
		input_close(run->window);
		free(run->window);
	}
	free(run);
}

/* Brings in the next entry of a run in the file. */
static bool read_entry(struct run *run)
{
	struct input *in = run->window;

	if (!in || !input_need(in, sizeof(struct entry)) || !input_need(in, ((const struct entry *)in->pos)->size))
		return false;
	run->next = (const char *)in->pos;
	run->end = run->next + first_entry(run)->size;
	input_consume(in, first_entry(run)->size);
	return true;
}

static void drain(struct queue *queue, struct heap *heap, uint64_t last,
		  void (*take)(void *context, const struct entry *entry), void *context)
{
	while (heap->count && heap->items[0].key <= last) {
		struct run *run = heap->items[0].stream;

		take(context, first_entry(run));
		run->next += first_entry(run)->size;
		if (run->next < run->end || read_entry(run)) {
			heap->items[0].rank = rank_of(run);
			heap_advance(heap, first_entry(run)->time);
		} else {
			heap_pop(heap);
			free_run(queue, run);
		}
	}
}

struct spill {
	struct output out;
	uint64_t size;
};

static void write_entry(void *context, const struct entry *entry)
{
	struct spill *spill = context;

	output_commit(&spill->out,
		      (char *)memcpy(output_room(&spill->out, entry->size), entry, entry->size) + entry->size);
	spill->size += entry->size;
}

/* A file that holds no run any more is given up, so that the space it takes follows the disorder, not the trace. */
static void prepare_file(struct queue *queue)
{
	if (queue->runs_in_file)
		return;
	if (queue->has_file)
		input_close(&queue->file);
	input_from_fd(&queue->file, file_open_temporary(), TEMPORARY_NAME, queue->diag);
	queue->has_file = queue->file.owns_fd = queue->file.seekable = queue->file.is_temporary = true;
}

/* Every run in memory is newer than those in the file, so the merged run keeps the order of arrival. */
static void spill_runs(struct queue *queue)
{
	struct heap all = queue->heap, in_memory = { 0 };
	struct run *run = mem_zeroed(1, sizeof *run);
	struct spill spill = { .size = 0 };

	queue->heap = (struct heap){ 0 };
	for (size_t i = 0; i < all.count; i++)
		heap_push(((struct run *)all.items[i].stream)->window ? &queue->heap : &in_memory, all.items[i]);
	free(all.items);
	prepare_file(queue);
	output_init(&spill.out, queue->file.fd, TEMPORARY_NAME);
	drain(queue, &in_memory, UINT64_MAX, write_entry, &spill);
	output_finish(&spill.out);
	free(in_memory.items);

	run->window = mem_zeroed(1, sizeof *run->window);
	input_window(run->window, &queue->file, queue->file.size, spill.size, WINDOW_SIZE);
	queue->file.size += spill.size;
	queue->runs_in_file++;
	if (read_entry(run))
		add_run(queue, run);
	else
		free_run(queue, run);
}

void queue_end_run(struct queue *queue)
{
	size_t size = queue->growing.len;
	struct run *run;

	if (!size)
		return;
	run = mem_resize(NULL, sizeof *run + size, 1);
	*run = (struct run){ .cost = sizeof *run + size + 4 * sizeof(struct heap_item) };
	run->next = memcpy(run->entries, queue->growing.data, size);
	run->end = run->next + size;
	queue->growing.len = 0;
	queue->bytes_in_memory += run->cost;
	add_run(queue, run);
	if (queue->bytes_in_memory > MEMORY_SHARE)
		spill_runs(queue);
}

void queue_drain(struct queue *queue, uint64_t last, void (*take)(void *context, const struct entry *entry),
		 void *context)
{
	queue_end_run(queue);
	drain(queue, &queue->heap, last, take, context);
}

void queue_free(struct queue *queue)
{
	if (queue->has_file)
		input_close(&queue->file);
	free(queue->growing.data);
	free(queue->heap.items);
}
