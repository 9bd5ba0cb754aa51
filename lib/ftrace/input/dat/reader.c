/* The events of a trace.dat: a ring for each CPU of each instance. */
#include "ftrace/input/dat/file.h"

#define WINDOWS_TOTAL (4 * MIB)	 /* of read-ahead, shared among the CPUs */
#define PAGES_TOTAL (1024 * MIB) /* a page or a chunk for each CPU */
#define CHUNK_LIMIT (64 * MIB)
#define CHUNK_COUNT_SIZE 4

/* The latency tracers are saved as the kernel's text. */
static void read_text(struct dat_file *file, const struct dat_instance *instance)
{
	const struct event_sink *sink = file->recording->sink;
	struct buffer plain = { 0 };
	uint64_t size = UINT64_MAX,
		 start = instance->offset + (file->has_sections ? DAT_SECTION_HEADER_SIZE : DAT_TAG_LEN);
	bool is_compressed = false;
	struct cursor c;

	if (!sink->take_text) {
		diag_damage(file->in->diag, instance->offset, "a latency trace is saved as text, and has no records");
		return;
	}
	if (file->has_sections &&
	    !dat_section_header(file, instance->offset, DAT_OPTION_TEXT_BUFFER, &is_compressed, &size))
		return;
	file->recording->has_events = true;
	sink->take_text(sink->context, str_of(""));
	input_seek(file->in, start, is_compressed || size > UINT64_MAX - start ? UINT64_MAX : start + size);
	if (!is_compressed) {
		for (struct str some; (some = input_some(file->in, UINT64_MAX)).len;)
			sink->take_text(sink->context, some);
		return;
	}
	c = dat_take(file, file->in, CHUNK_COUNT_SIZE, "a count of chunks");
	for (uint32_t left = cursor_u32(&c); left && chunk_read(&file->coding, file->in, CHUNK_LIMIT, &plain); left--)
		sink->take_text(sink->context, buffer_str(&plain));
	free(plain.data);
}

/* Leaves the page size 0 if the instance's pages cannot be read. */
static void prepare_instance(struct dat_file *file, struct dat_instance *instance)
{
	struct ring_buffer *buffer = &instance->buffer;
	uint64_t size;

	buffer->coding = &file->coding;
	buffer->long_size = file->recording->catalog.kernel.long_size;
	buffer->big = file->tracing.big;
	buffer->chunk_limit = size_min(PAGES_TOTAL / (file->cpus.count + 1), CHUNK_LIMIT);
	if (file->timing.multiplier)
		buffer->clock.len = 0;
	if (instance->is_text) {
		read_text(file, instance);
	} else if (buffer->page_size > buffer->chunk_limit && buffer->page_size <= PAGE_LIMIT) {
		diag_damage(file->in->diag, instance->offset, "a page for each CPU is past the limit of %zu MiB",
			    PAGES_TOTAL / MIB);
		buffer->page_size = 0;
	} else if (((file->has_sections || buffer->page_size) && !ring_buffer_is_valid(buffer, file->in->diag)) ||
		   (file->has_sections &&
		    !dat_section_header(file, instance->offset, DAT_OPTION_BUFFER, &buffer->is_compressed, &size))) {
		buffer->page_size = 0;
	}
}

/* False if its data cannot be its own. */
static bool open_ring(struct dat_file *file, struct dat_cpu *data, struct ring *ring)
{
	const struct ring_buffer *buffer = &data->instance->buffer;
	const struct dat_losses *losses = table_get(&file->losses, hash_bytes(buffer->instance) + data->cpu);
	size_t capacity = size_min(WINDOWS_TOTAL / file->cpus.count, DAT_WINDOW_SIZE);
	struct cursor c;

	if (data->offset > file->in->size || data->size > file->in->size - data->offset) {
		diag_damage(file->in->diag, file->in->size, "the file ends before the data of CPU %" PRIu32 " does",
			    data->cpu);
		data->size = data->offset < file->in->size ? file->in->size - data->offset : 0;
	}
	file->data_size += data->size;
	if (file->data_size > file->in->size) {
		diag_damage(file->in->diag, data->offset, "the data of CPU %" PRIu32 " overlaps that of another",
			    data->cpu);
		return false;
	}
	/* The size of compressed data leaves out its count of chunks. */
	input_window(&data->window, file->in, data->offset, data->size + (buffer->is_compressed ? CHUNK_COUNT_SIZE : 0),
		     capacity);
	*ring = (struct ring){ .buffer = buffer, .in = &data->window, .cpu = data->cpu };
	if (losses) {
		ring->dropped = losses->dropped;
		ring->overwritten = losses->overwritten;
	}
	if (buffer->is_compressed) {
		c = dat_take(file, ring->in, CHUNK_COUNT_SIZE, "a count of chunks");
		ring->chunks_left = cursor_u32(&c);
	}
	return true;
}

static void open_rings(struct dat_file *file)
{
	struct ring *rings = mem_zeroed(file->cpus.count + 1, sizeof *rings);
	size_t count = 0;

	dat_relocate(file);
	file->timing.cpu_count = file->cpu_count;
	for (size_t i = 0; i < file->instances.count; i++)
		prepare_instance(file, file->instances.items[i]);
	input_drop_buffer(file->in);
	for (size_t i = 0; i < file->cpus.count; i++)
		if (file->cpus.items[i].instance->buffer.page_size)
			count += open_ring(file, &file->cpus.items[i], &rings[count]);
	ring_merge_init(&file->merge, file->recording, rings, count, &file->timing);
}

static bool advance(void *context, uint64_t *time)
{
	struct dat_file *file = context;
	const struct diag *diag = file->in->diag;
	uint64_t before = diag->fault_count;
	bool has_more = ring_merge_advance(&file->merge, time);

	file->fault_count += diag->fault_count - before;
	return has_more;
}

static void close_file(void *context)
{
	struct dat_file *file = context;

	ring_merge_free(&file->merge);
	FOR_EACH (ring, file->merge.rings, file->merge.count)
		input_close(ring->in);
	free(file->merge.rings);
	/* After damage, the parts that are known need not be all. */
	if (!file->fault_count)
		dat_expect_end(file);
	free(file->instances.items);
	free(file->cpus.items);
	free(file->last_boots.items);
	table_free(&file->losses);
	arena_free(&file->arena);
	free(file);
}

struct event_stream dat_open(struct input *in, struct ftrace_recording *recording)
{
	struct dat_file *file = mem_resize(NULL, 1, sizeof *file);
	uint64_t before = in->diag->fault_count;

	*file = (struct dat_file){ .in = in, .recording = recording };
	input_spool(in);
	if (dat_read_header(file))
		open_rings(file);
	file->fault_count = in->diag->fault_count - before;
	return (struct event_stream){ .reader = file, .advance = advance, .close = close_file, .is_sorted = true };
}
