#include "perf/auxtrace.h"

#define READ_SIZE (128 * KIB)

struct aux_buffer {
	uint64_t size, pos, reference, idx, file_offset;
	int64_t cpu, tid;
};

/* `in` is at the buffer's first byte. Returns whether it had them all. */
static bool emit_buffer(struct perf_recording *rec, const struct aux_buffer *buffer, struct input *in)
{
	const struct thread_state *thread = threads_find(&rec->threads, buffer->tid, NO_TIME);
	size_t piece_size = rec->options->aux_piece_size ? rec->options->aux_piece_size : AUXDATA_SIZE;
	struct record r;

	record_start(&r, &perf_kinds[KIND_AUXTRACE]);
	/* With the time of the line before them, they keep their place when lines are sorted. */
	r.time = rec->latest_time ? rec->latest_time : NO_TIME;
	r.cpu = buffer->cpu;
	r.tid = buffer->tid;
	r.pid = thread ? thread->pid : NO_ID;
	record_set(&r, AUXTRACE_SIZE, buffer->size);
	record_set(&r, AUXTRACE_POS, buffer->pos);
	record_set(&r, AUXTRACE_REFERENCE, buffer->reference);
	record_set(&r, AUXTRACE_IDX, buffer->idx);
	record_set(&r, AUXTRACE_FILE_OFFSET, buffer->file_offset);
	sink_put(rec->sink, &r);

	r.kind = &perf_kinds[KIND_AUXDATA];
	r.present = 0;
	record_set(&r, AUXDATA_IDX, buffer->idx);
	for (uint64_t done = 0; done < buffer->size;) {
		size_t len = size_min(buffer->size - done, piece_size);

		len = input_need(in, len) ? len : input_buffered(in);
		if (!len)
			return false;
		record_set(&r, AUXDATA_POS, buffer->pos + done);
		record_set_data(&r, AUXDATA_HEX, in->pos, len);
		sink_put(rec->sink, &r);
		input_consume(in, len);
		done += len;
	}
	return true;
}

static bool copy_buffer(struct journal *copies, uint64_t left, struct input *in)
{
	for (struct str some; (some = input_some(in, left)).len; left -= some.len)
		journal_add(copies, some.data, some.len);
	return !left;
}

bool aux_take(struct aux_queue *queue, const struct record *auxtrace, struct input *in)
{
	const struct value *values = auxtrace->values;
	struct aux_batch *batch = &queue->batches[queue->current];
	struct aux_buffer buffer = {
		.size = values[AUXTRACE_SIZE].number,
		.pos = values[AUXTRACE_POS].number,
		.reference = values[AUXTRACE_REFERENCE].number,
		.idx = values[AUXTRACE_IDX].number,
		.file_offset = input_offset(in),
		.cpu = auxtrace->cpu,
		.tid = auxtrace->tid,
	};

	if (queue->is_timeless)
		return emit_buffer(queue->rec, &buffer, in);
	*ARRAY_ADD(&batch->buffers) = buffer;
	return queue->file ? input_skip(in, buffer.size) : copy_buffer(&batch->copies, buffer.size, in);
}

static void emit_batch(struct aux_queue *queue, struct aux_batch *batch)
{
	struct input in;

	if (!batch->buffers.count)
		return;
	if (queue->file)
		input_window(&in, queue->file, 0, UINT64_MAX, READ_SIZE);
	else
		journal_to_input(&batch->copies, &in, READ_SIZE, queue->rec->diag);
	for (const struct aux_buffer *buffer = batch->buffers.items; batch->buffers.count--; buffer++) {
		/* The size has been checked against the end of the data, so the sum does not wrap. */
		if (queue->file)
			input_seek(&in, buffer->file_offset, buffer->file_offset + buffer->size);
		emit_buffer(queue->rec, buffer, &in);
	}
	input_close(&in);
	free(batch->buffers.items);
	journal_free(&batch->copies);
	*batch = (struct aux_batch){ 0 };
}

void aux_end_round(struct aux_queue *queue)
{
	queue->current = (queue->current + 1) % AUX_ROUNDS_HELD;
	emit_batch(queue, &queue->batches[queue->current]);
}

void aux_drain(struct aux_queue *queue)
{
	for (size_t i = 0; i < AUX_ROUNDS_HELD; i++)
		aux_end_round(queue);
}
