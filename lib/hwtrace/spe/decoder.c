#include "hwtrace/spe/decoder.h"

#include "hwtrace/spe/sync.h"

enum phase {
	PHASE_STARTING,
	PHASE_IN_SYNC,
	PHASE_AFTER_BREAK,    /* these three look for the next record */
	PHASE_AFTER_BAD_BYTE, /* which is reported once we know how much it cost */
	PHASE_AFTER_CUT,
};

struct spe_stream {
	struct trace_stream base;
	struct spe_core core;
	struct spe_cpu *cpu;
	const struct trace_event *event;
	/* What the last record had of its task. It holds within one call of decode(). */
	struct task_fields {
		uint64_t identity;    /* its context and mode; 0: there is none */
		uint64_t from, until; /* the times at which those mean that task */
		uint64_t present;
		uint64_t text_key; /* 0: none has been made for this buffer */
		bool fits;
		struct preformatted run, context;
	} task;
	uint64_t period; /* 0 if it is unknown */
	/* The last timestamp, how many records had it, and how many of those the present buffer may still repeat. */
	uint64_t last_ticks, last_count, repeats_left;
	enum phase phase;
	unsigned terminators;
	uint8_t bad_byte;
	bool skipped_content;
	uint64_t bad_offset, skipped;
	struct spe_sample sample;
};

/* What the driver makes of the period that was asked for: 32 bits, of which the low 8 are 0. */
static uint64_t true_period(uint64_t asked, uint64_t least)
{
	uint64_t period = u64_min(asked, UINT32_MAX) & ~0xffULL;

	least = least ? least : 256;
	return !asked || period > least ? period : least;
}

static void begin(void *context, struct trace_stream *base)
{
	struct spe_decoder *decoder = context;
	struct spe_stream *stream = (struct spe_stream *)base;
	struct spe_model model = session_model(decoder->session, base->cpu);

	stream->task.text_key = 0;
	stream->core = core_of(model.midr, model.filterable);
	stream->cpu = session_cpu(decoder->session, base->cpu);
	stream->event = model.pmu_type ? hwtrace_event(decoder->trace, model.pmu_type) : NULL;
	stream->period = stream->event ? true_period(stream->event->period, model.least_period) : 0;
	stream->repeats_left = base->overlaps ? stream->last_count : 0;
	if (base->overlaps && !stream->last_ticks && !decoder->has_warned_of_overlap) {
		diag_warn(decoder->trace->diag,
			  "snapshots overlap, and without timestamps their common records count twice");
		decoder->has_warned_of_overlap = true;
	}
	if (stream->phase == PHASE_AFTER_BREAK && base->buffer_size != SIZE_UNKNOWN)
		stream->terminators |= 1;
}

/* Who was running, as far as a context packet, the switch records or an earlier context packet tell. */
static struct task_switch find_task(struct spe_session *session, struct spe_stream *stream, const struct record *r)
{
	struct task_switch buffer_task = { 0, (int32_t)stream->base.pid, (int32_t)stream->base.tid };
	struct spe_cpu *cpu = stream->cpu;

	if (cpu && cpu->switches.count && r->time != NO_TIME)
		session_advance(session, cpu, r->time);
	/* A recording without times is one by thread, and its buffers name the thread in perf's own PID namespace. */
	if (!session->has_times && !cpu && buffer_task.tid >= 0)
		return buffer_task;
	if (record_has(r, SPE_CONTEXT)) {
		struct task_switch named = { 0, NO_ID, (int32_t)r->values[SPE_CONTEXT].number };

		if (!cpu)
			return named;
		if (cpu->running.tid != named.tid)
			cpu->running = named;
		return cpu->running;
	}
	if (!cpu || cpu->running.tid < 0 || (r->time == NO_TIME ? cpu->switches.count : r->time < cpu->running.time))
		return buffer_task;
	return cpu->running;
}

/* Until the next switch, and for as long as the thread has its last name. */
static void note_task_times(struct spe_stream *stream, uint64_t time, bool is_last_name)
{
	const struct spe_cpu *cpu = stream->cpu;
	struct task_fields *task = &stream->task;

	task->from = task->until = time;
	if (is_last_name && time != NO_TIME && (!cpu || time >= cpu->running.time))
		task->until = cpu && cpu->passed < cpu->switches.count ? cpu->switches.items[cpu->passed].time - 1
								       : NO_TIME - 1;
}

/* Sets the columns and the fields up to SPE_PC, which then stay in the decoder's record. */
NEVER_INLINE void describe_task(struct spe_decoder *decoder, struct spe_stream *stream, struct record *r)
{
	struct threads *threads = &decoder->session->threads;
	struct task_switch task = find_task(decoder->session, stream, r);
	const struct thread_state *last = task.tid < 0 ? NULL : threads_find(threads, task.tid, NO_TIME);
	const struct thread_state *thread =
		last && last->since > r->time ? threads_find(threads, task.tid, r->time) : last;
	uint64_t key = 1 + (thread && thread->comm ? thread->comm->number + 1 : 0) * MODE_COUNT +
		       record_number(r, SPE_MODE, MODE_UNKNOWN);

	r->cpu = stream->base.cpu;
	r->tid = task.tid;
	r->pid = task.pid < 0 && thread ? thread->pid : task.pid;
	if (thread && thread->comm)
		record_set_str(r, SPE_COMM, thread->comm->text);
	if (stream->event && stream->event->name.len)
		record_set_str(r, SPE_EVENT, stream->event->name);
	if (stream->period)
		record_set(r, SPE_PERIOD, stream->period);
	/* Within a buffer, only the name and the mode can change. */
	if (key != stream->task.text_key)
		stream->task.fits = preformat(&stream->task.run, r, SPE_EVENT, SPE_PC);
	stream->task.text_key = key;
	stream->task.context.len = 0;
	if (record_has(r, SPE_CONTEXT))
		preformat(&stream->task.context, r, SPE_CONTEXT, SPE_SOURCE);
	stream->task.present = r->present & (BIT(SPE_PC) - 1);
	note_task_times(stream, r->time, !last || last->since <= r->time);
}

/* A snapshot saves the whole ring, with what the one before had. Within a stream the ticks only rise. */
static inline bool is_repeated(struct spe_stream *stream, uint64_t ticks)
{
	if (UNLIKELY(stream->repeats_left) && ticks && ticks <= stream->last_ticks) {
		stream->repeats_left -= ticks == stream->last_ticks;
		return true;
	}
	if (ticks) {
		stream->repeats_left = 0;
		stream->last_count = ticks == stream->last_ticks ? stream->last_count + 1 : 1;
		stream->last_ticks = ticks;
	}
	return false;
}

static void close_record(struct spe_decoder *decoder, struct spe_stream *stream)
{
	const struct spe_clock *clock = &decoder->session->clock;
	struct task_fields *task = &stream->task;
	struct record *r = &decoder->record;
	const struct derived_fields *derived;
	struct spe_preformatted runs;
	uint64_t identity;

	if (spe_sample_has_content(&stream->sample)) {
		derived = spe_sample_describe(&stream->sample, &stream->core, &decoder->store, r);
		r->time = clock->is_known && record_has(r, SPE_TICKS) ? clock_time(clock, r->values[SPE_TICKS].number)
								      : NO_TIME;
		/* Nearly every record is of the same thread as the one before. */
		identity = record_number(r, SPE_CONTEXT, BIT(32)) << 8 | (record_number(r, SPE_MODE, MODE_UNKNOWN) + 1);
		if (identity != task->identity || r->time < task->from || r->time > task->until)
			describe_task(decoder, stream, r);
		task->identity = identity;
		r->present |= task->present;
		runs = (struct spe_preformatted){ &task->run, &task->context, &derived->operation_text,
						  &derived->source_text };
		r->preformatted = task->fits && derived->is_preformatted ? &runs : NULL;
		decoder->has_records = true;
		if (!is_repeated(stream, record_number(r, SPE_TICKS, 0)) &&
		    (!(decoder->required_events & ~derived->events) || !filter_is_settled(decoder->filter)))
			sink_put(decoder->sink, r);
	}
	spe_sample_clear(&stream->sample);
}

static void drop_unterminated(struct spe_decoder *decoder, struct spe_stream *stream, uint64_t pos)
{
	if (spe_sample_has_content(&stream->sample))
		diag_warn(decoder->trace->diag,
			  "a record of stream %" PRIu64 " breaks off at pos=%" PRIu64
			  " and is left out; --packets shows it",
			  stream->base.idx, pos);
	spe_sample_clear(&stream->sample);
}

static void lose_sync(struct spe_stream *stream, enum phase phase)
{
	spe_sample_clear(&stream->sample);
	stream->phase = phase;
	stream->terminators = 0;
	stream->skipped = 0;
	stream->skipped_content = false;
}

static void report_skipped(struct spe_decoder *decoder, struct spe_stream *stream)
{
	struct diag *diag = decoder->trace->diag;

	if (stream->phase == PHASE_AFTER_BAD_BYTE)
		diag_damage(diag, stream->bad_offset,
			    "bad packet header 0x%02x; its record is dropped, and %" PRIu64 " bytes skipped",
			    stream->bad_byte, stream->skipped);
	else if (stream->phase == PHASE_AFTER_BREAK && stream->skipped_content)
		diag_warn(diag, "skipped %" PRIu64 " bytes of stream %" PRIu64 " to reach the start of a record",
			  stream->skipped, stream->base.idx);
}

/* Returns whether it found a record. */
static bool resynchronise(struct spe_decoder *decoder, struct spe_stream *stream, struct sync_bytes *bytes)
{
	const uint8_t *from = bytes->at;
	bool found = sync_find_record(bytes, &stream->terminators, stream->sample.payloads[SLOT_ADDRESS + ADDRESS_PC]);

	for (; from < bytes->at; from++, stream->skipped++)
		stream->skipped_content |= *from != 0;
	if (found) {
		report_skipped(decoder, stream);
		stream->phase = PHASE_IN_SYNC;
	}
	return found;
}

/* Takes the packet at `at` if it has this header. */
ALWAYS_INLINE const uint8_t *take_if(struct spe_sample *sample, uint8_t header, const uint8_t *at)
{
	struct spe_packet packet = packet_with(header, at);

	if (*at != header)
		return at;
	spe_sample_add(sample, packet);
	return at + packet.size;
}

/* Up to 32 bytes of it. */
ALWAYS_INLINE const uint8_t *past_padding(const uint8_t *at)
{
	static const char zeros[16];
	size_t len;

	if (*at)
		return at;
	len = simd_mismatch((const char *)at, zeros);
	return at + (len < 16 ? len : 16 + simd_mismatch((const char *)at + 16, zeros));
}

/* More than one pass of read_common_packets() can consume or look at. */
#define PASS_MAX 256

/*
 * The hot loop, for the packets that fill nearly every record; it returns at any other. It tries them in the
 * order in which Arm's cores write them, so each test nearly always goes the same way and a record takes one pass.
 * Another order only takes more passes. A switch is slower, as the CPU often guesses its target wrong.
 */
static const uint8_t *read_common_packets(struct spe_decoder *decoder, struct spe_stream *stream, const uint8_t *at,
					  const uint8_t *end)
{
	struct spe_sample *sample = &stream->sample;

	for (const uint8_t *start = NULL; at != start && end - at >= PASS_MAX;) {
		start = at;
		if (!(sample->seen[PACKET_ADDRESS] & BIT(ADDRESS_PC)))
			at = take_if(sample, HEADER_PC, at);
		at = take_if(sample, HEADER_CONTEXT + CONTEXT_EL1, past_padding(at));
		at = take_if(sample, HEADER_CONTEXT + CONTEXT_EL2, at);
		if (*at >= HEADER_OPERATION && *at <= HEADER_OPERATION + CLASS_BRANCH) {
			spe_sample_add(sample, (struct spe_packet){ PACKET_OPERATION, *at & 3U, 2, at[1] });
			at += 2;
		}
		at = take_if(sample, OF_SIZE(HEADER_EVENTS, 2), at);
		at = take_if(sample, OF_SIZE(HEADER_EVENTS, 4), at);
		at = take_if(sample, HEADER_COUNTER + COUNTER_ISSUE, at);
		at = take_if(sample, HEADER_COUNTER + COUNTER_TOTAL, at);
		at = take_if(sample, HEADER_ADDRESS + ADDRESS_VIRTUAL, at);
		at = take_if(sample, HEADER_ADDRESS + ADDRESS_TARGET, at);
		at = take_if(sample, HEADER_COUNTER + COUNTER_XLAT, at);
		at = take_if(sample, HEADER_ADDRESS + ADDRESS_PHYSICAL, at);
		at = past_padding(take_if(sample, HEADER_ADDRESS + ADDRESS_PREV_TARGET, at));
		at = take_if(sample, OF_SIZE(HEADER_SOURCE, 1), at);
		at = past_padding(take_if(sample, OF_SIZE(HEADER_SOURCE, 2), at));
		if (*at == HEADER_TIMESTAMP) {
			at = take_if(sample, HEADER_TIMESTAMP, at);
			close_record(decoder, stream);
		}
	}
	return at;
}

/* Stops at the end, at a bad byte, or at a packet that is not all there. */
static void read_packets(struct spe_decoder *decoder, struct spe_stream *stream, struct sync_bytes *bytes)
{
	const uint8_t *at = bytes->at, *end = at + bytes->left;
	uint64_t end_pos = bytes->pos + bytes->left;

	while ((at = read_common_packets(decoder, stream, at, end)) < end) {
		size_t left = (size_t)(end - at);
		struct spe_packet packet = packet_at(at, left, end_pos - left);

		if (UNLIKELY(packet.size > left || packet.type == PACKET_BAD))
			break;
		/* Two operations must not pass for one because the first lost its end. */
		if (UNLIKELY(*at == HEADER_PC && stream->sample.seen[PACKET_ADDRESS] & BIT(ADDRESS_PC)))
			drop_unterminated(decoder, stream, end_pos - left);
		at += *at ? packet.size : size_min(padding_at(at), left);
		if (packet.type != PACKET_PAD)
			spe_sample_add(&stream->sample, packet);
		if (terminates_record(packet.type))
			close_record(decoder, stream);
	}
	*bytes = (struct sync_bytes){ at, (size_t)(end - at), end_pos - (size_t)(end - at), bytes->is_last };
}

/* Deals with what stopped read_packets(), and returns whether to go on with these bytes. */
static bool handle_stop(struct spe_decoder *decoder, struct spe_stream *stream, const struct sync_bytes *bytes)
{
	struct spe_packet packet = packet_at(bytes->at, bytes->left, bytes->pos);
	uint64_t offset = stream_offset(&stream->base, bytes->pos);

	if (packet.type == PACKET_BAD) {
		lose_sync(stream, PHASE_AFTER_BAD_BYTE);
		stream->bad_byte = *bytes->at;
		stream->bad_offset = offset;
	} else if (bytes->is_last) {
		packet_report_cut(decoder->trace->diag, offset, packet, bytes->left);
		lose_sync(stream, PHASE_AFTER_CUT);
		stream->terminators = 1;
	}
	return packet.type == PACKET_BAD;
}

static size_t decode(void *context, struct trace_stream *base, const uint8_t *data, size_t len, bool is_last)
{
	struct spe_stream *stream = (struct spe_stream *)base;
	struct sync_bytes bytes = { data, len, base->pos, is_last };

	stream->task.identity = 0;
	if (stream->phase == PHASE_STARTING) {
		enum sync_answer is_inside = sync_starts_inside_packet(bytes);

		if (is_inside == SYNC_NEEDS_MORE)
			return 0;
		stream->phase = is_inside == SYNC_YES ? PHASE_AFTER_BREAK : PHASE_IN_SYNC;
	}
	while (stream->phase == PHASE_IN_SYNC || resynchronise(context, stream, &bytes)) {
		read_packets(context, stream, &bytes);
		if (!bytes.left || !handle_stop(context, stream, &bytes))
			break;
	}
	return len - bytes.left;
}

static void interrupt(void *context, struct trace_stream *base)
{
	struct spe_stream *stream = (struct spe_stream *)base;

	drop_unterminated(context, stream, base->pos);
	report_skipped(context, stream);
	lose_sync(stream, PHASE_AFTER_BREAK);
}

void spe_decoder_init(struct spe_decoder *decoder, const struct hwtrace *trace, struct spe_session *session,
		      const struct sink *sink)
{
	decoder->trace = trace;
	decoder->session = session;
	decoder->sink = sink;
}

const struct trace_decoder spe_record_decoder = { sizeof(struct spe_stream), begin, decode, interrupt };
