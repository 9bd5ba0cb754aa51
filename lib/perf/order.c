#include "perf/order.h"

#include "base/file.h"

#define GENERATION_SIZE (8 * MIB)
#define GENERATION_RUNS 8192
#define FAN_IN 48 /* files of one level that are merged into one of the next */
#define RUN_BUFFER (32 * KIB)

/* Precedes each body, in memory and in files. */
struct entry {
	uint64_t key, offset;
	uint32_t type;
	uint16_t misc, size;
	uint64_t time;
};

struct memory_run {
	const uint8_t *pos, *end;
};

struct file_run {
	struct input in;
	unsigned level;
};

static const struct entry *entry_at(const uint8_t *pos)
{
	return (const void *)pos;
}

/* Bodies are padded, so that every entry is aligned. */
static size_t size_with_entry(size_t body_size)
{
	return sizeof(struct entry) + ((body_size + 7) & ~(size_t)7);
}

static size_t entry_size(const uint8_t *pos)
{
	return size_with_entry(entry_at(pos)->size);
}

static const uint8_t *first_in_memory(const struct heap *heap)
{
	return ((const struct memory_run *)heap->items[0].stream)->pos;
}

static const uint8_t *first_in_files(const struct heap *heap)
{
	return ((const struct file_run *)heap->items[0].stream)->in.pos;
}

ALWAYS_INLINE void advance_memory(struct heap *heap)
{
	struct memory_run *run = heap->items[0].stream;

	run->pos += entry_size(run->pos);
	if (run->pos < run->end)
		heap_advance(heap, entry_at(run->pos)->key);
	else
		heap_pop(heap);
}

/* Buffers the run's next entry. If it has none, the file is closed. */
static bool load_entry(struct file_run *run)
{
	if (input_need(&run->in, sizeof(struct entry)) && input_need(&run->in, entry_size(run->in.pos)))
		return true;
	input_close(&run->in);
	return false;
}

static void advance_files(struct heap *heap)
{
	struct file_run *run = heap->items[0].stream;

	input_consume(&run->in, entry_size(run->in.pos));
	if (load_entry(run))
		heap_advance(heap, entry_at(run->in.pos)->key);
	else
		heap_pop(heap);
}

/* Merges all of a heap's runs into one file. Level 0 is made from memory. */
static void write_run(struct order *order, struct heap *from, unsigned level, uint64_t rank)
{
	struct file_run *run = arena_alloc(&order->file_runs, sizeof *run);
	struct output out;

	output_init(&out, file_open_temporary(), TEMPORARY_NAME);
	while (from->count) {
		const uint8_t *pos = level ? first_in_files(from) : first_in_memory(from);

		output_bytes(&out, pos, entry_size(pos));
		(level ? advance_files : advance_memory)(from);
	}
	output_finish(&out);
	input_from_temporary(&run->in, out.fd, RUN_BUFFER, order->diag);
	run->level = level;
	if (load_entry(run))
		heap_push(&order->in_files, (struct heap_item){ entry_at(run->in.pos)->key, rank, run });
}

/* Keeps the number of open files, and so of buffers, to a few dozen for each 48-fold growth of the input. */
static void merge_full_levels(struct order *order)
{
	for (unsigned level = 0;; level++) {
		struct heap all = order->in_files, full = { 0 };
		size_t count = 0;

		for (size_t i = 0; i < all.count; i++)
			count += ((struct file_run *)all.items[i].stream)->level == level;
		if (count < FAN_IN)
			return;
		order->in_files = (struct heap){ 0 };
		for (size_t i = 0; i < all.count; i++)
			heap_push(((struct file_run *)all.items[i].stream)->level == level ? &full : &order->in_files,
				  all.items[i]);
		write_run(order, &full, level + 1, order->runs_made++);
		free(all.items);
		free(full.items);
	}
}

static void reset(struct generation *generation)
{
	generation->used = generation->run_count = 0;
}

static void spill(struct order *order)
{
	write_run(order, &order->in_memory, 0, order->runs_made++);
	reset(&order->generations[0]);
	reset(&order->generations[1]);
	merge_full_levels(order);
}

void order_add(struct order *order, const struct raw_record *raw, uint64_t key)
{
	struct generation *generation = &order->generations[order->current];
	size_t size = size_with_entry(raw->body.left);
	struct entry *entry;
	uint8_t *to;

	if (UNLIKELY(!generation->bytes)) {
		generation->bytes = mem_resize(NULL, GENERATION_SIZE, 1);
		generation->runs = mem_resize(NULL, GENERATION_RUNS, sizeof *generation->runs);
		order->big = raw->body.big;
	}
	if (UNLIKELY(size > GENERATION_SIZE - generation->used || generation->run_count == GENERATION_RUNS))
		spill(order);
	to = generation->bytes + generation->used;
	if (key < order->last_key || !generation->run_count) {
		struct memory_run *run = &generation->runs[generation->run_count++];

		run->pos = to;
		heap_push(&order->in_memory, (struct heap_item){ key, order->runs_made++, run });
	}
	store64(to + size - 8, 0, false);
	entry = (void *)to;
	*entry = (struct entry){ key, raw->offset, raw->type, raw->misc, (uint16_t)raw->body.left, raw->time };
	memcpy(entry + 1, raw->body.pos, raw->body.left);
	generation->used += size;
	generation->runs[generation->run_count - 1].end = to + size;
	order->last_key = key;
	order->highest_key = key > order->highest_key ? key : order->highest_key;
}

static void release_up_to(struct order *order, uint64_t limit)
{
	struct heap *memory = &order->in_memory, *files = &order->in_files;

	while (memory->count || files->count) {
		bool from_file = files->count && (!memory->count || heap_before(files->items, memory->items));
		const uint8_t *pos = from_file ? first_in_files(files) : first_in_memory(memory);
		const struct entry *entry = entry_at(pos);
		struct raw_record raw = { cursor_over(entry + 1, entry->size, order->big), entry->type, entry->misc,
					  entry->time, entry->offset };

		if (entry->key > limit)
			return;
		if (entry->key < order->released_key)
			order->late_count++;
		else
			order->released_key = entry->key;
		order->release(order->context, &raw);
		if (from_file)
			advance_files(files);
		else
			advance_memory(memory);
	}
}

void order_end_round(struct order *order)
{
	release_up_to(order, order->release_limit);
	order->release_limit = order->highest_key;
	/* That was all of the previous round, so its memory is free for the next. */
	order->current ^= 1;
	reset(&order->generations[order->current]);
}

void order_drain(struct order *order)
{
	release_up_to(order, UINT64_MAX);
	reset(&order->generations[0]);
	reset(&order->generations[1]);
}

void order_free(struct order *order)
{
	for (size_t i = 0; i < COUNT_OF(order->generations); i++) {
		free(order->generations[i].bytes);
		free(order->generations[i].runs);
	}
	free(order->in_memory.items);
	free(order->in_files.items);
	arena_free(&order->file_runs);
}
