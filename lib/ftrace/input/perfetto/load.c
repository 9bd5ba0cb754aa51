#include "ftrace/input/perfetto/load.h"

/* What the events of one bundle share. */
struct batch {
	struct loader *loader;
	const struct perfetto_packet *packet;
	struct kernel_classes *kernel;
	struct sequence *sequence;
	struct cpu_stream *stream;
	uint64_t shift;
	uint64_t last_time;
};

static void report_damage(struct batch *batch, const void *at, const char *what)
{
	diag_damage(batch->loader->diag, packet_offset_of(batch->packet, at), "damaged %s", what);
	batch->stream->owes_reset = true;
}

static void report_class(struct batch *batch, const void *at)
{
	diag_damage(batch->loader->diag, packet_offset_of(batch->packet, at),
		    "an event or its description is damaged, or past the limit of %d fields or %d kinds of event",
		    SCHEMA_FIELDS_MAX, CLASSES_MAX);
}

static void report_limit(struct loader *loader, const struct perfetto_packet *packet)
{
	diag_damage(loader->diag, packet->offset, "more than %d writers, CPUs, symbols and described events in all",
		    SEQUENCE_ITEMS_MAX);
}

ALWAYS_INLINE struct queued *enqueue(struct batch *batch, uint64_t time, enum queued_form form, struct str bytes)
{
	struct loader *loader = batch->loader;
	struct queued *queued = time_queue_add(loader->queue, time, loader->bundle.cpu, sizeof *queued + bytes.len);

	*queued = (struct queued){
		.stream = batch->stream, .size = (uint32_t)bytes.len, .flags = -1, .form = (uint8_t)form
	};
	memcpy(queued->bytes, bytes.data, bytes.len);
	batch->last_time = time > batch->last_time ? time : batch->last_time;
	return queued;
}

/* The time of the bundle's first event, as the lists are in order. False if it has none. */
static bool find_first_time(const struct bundle *bundle, uint64_t *first)
{
	struct cursor c = proto_message(bundle->events);
	struct compact_event compact;
	struct wire_event event;
	bool found = event_next(&c, &event) && !event.is_damaged;

	*first = found ? event.time : UINT64_MAX;
	for (unsigned list = COMPACT_WAKINGS; list <= COMPACT_SWITCHES; list++) {
		struct compact_cursor cursor = compact_open(bundle, (enum compact_list)list);

		if (compact_next(&cursor, &compact)) {
			*first = u64_min(*first, compact.time);
			found = true;
		}
	}
	return found;
}

/*
 * A dropped packet may have been of any CPU, and the flag is also set on a writer's first packet. Newer recorders
 * say where the CPU's previous bundle ended, which settles both. Without that, a stream's start is not a loss.
 */
static bool follows_dropped_bundle(const struct batch *batch)
{
	const struct bundle *bundle = &batch->loader->bundle;
	const struct cpu_stream *stream = batch->stream;

	if (stream->drops_seen == batch->sequence->drops)
		return false;
	if (!bundle->tells_previous_end)
		return stream->has_begun;
	return bundle->previous_end && bundle->previous_end + batch->shift > stream->last_time;
}

static void set_owes_notice(struct batch *batch, bool owes)
{
	batch->loader->notices_owed += (size_t)owes - batch->stream->owes_notice;
	batch->stream->owes_notice = owes;
}

/* A bundle without events has no time, so its loss waits for the next one. */
static void load_losses(struct batch *batch)
{
	const struct bundle *bundle = &batch->loader->bundle;
	struct cpu_stream *stream = batch->stream;
	uint64_t first_time;

	if (bundle->follows_loss || follows_dropped_bundle(batch))
		set_owes_notice(batch, true);
	stream->owes_reset |= stream->damage_seen != batch->loader->part->damage_count;
	stream->drops_seen = batch->sequence->drops;
	stream->damage_seen = batch->loader->part->damage_count;
	stream->has_begun = true;
	if ((stream->owes_notice || stream->owes_reset) && find_first_time(bundle, &first_time)) {
		enqueue(batch, first_time + batch->shift, stream->owes_notice ? QUEUED_LOSS : QUEUED_GAP, str_of(""));
		set_owes_notice(batch, false);
		stream->owes_reset = false;
	}
}

static void load_descriptors(struct batch *batch)
{
	struct loader *loader = batch->loader;
	struct cursor c = proto_message(loader->bundle.descriptors);

	for (struct str descriptor; next_part(&c, BUNDLE_DESCRIPTOR, &descriptor);) {
		uint64_t number;
		struct event_class *class = classes_described(loader->classes, descriptor, &number);

		if (!class)
			report_class(batch, descriptor.data);
		else if (!sequences_describe(&loader->sequences, batch->sequence, number, class))
			report_limit(loader, batch->packet);
	}
}

/* The message with the function's name added, which overrides its index. The index is reused a moment later. */
static struct str with_function_name(struct batch *batch, uint64_t number, struct str message)
{
	struct buffer *rewritten = &batch->loader->rewritten;
	struct cursor c = proto_message(message);
	const struct interned *symbol = NULL;

	for (struct proto_field field; proto_next(&c, &field);)
		if (field.number == number)
			symbol = table_get(&batch->sequence->symbols, field.value);
	if (!symbol || c.failed)
		return message;
	rewritten->len = 0;
	buffer_add(rewritten, message.data, message.len);
	message_add_bytes(rewritten, number, symbol->text);
	return buffer_str(rewritten);
}

/* For the events that are not in the tables. */
static struct event_class *find_other_class(struct batch *batch, uint64_t number, struct str *payload)
{
	struct loader *loader = batch->loader;
	struct event_class *class = table_get(&batch->sequence->described, number);

	if (class)
		return class;
	loader->rewritten.len = 0;
	class = number == NUMBER_GENERIC ? classes_generic(loader->classes, *payload, &loader->rewritten)
					 : classes_unknown(loader->classes, number, *payload, &loader->rewritten);
	*payload = buffer_str(&loader->rewritten);
	return class;
}

static void load_events(struct batch *batch)
{
	struct cursor c = proto_message(batch->loader->bundle.events);

	for (struct wire_event event; event_next(&c, &event);) {
		struct event_class *class;
		struct queued *queued;

		if (event.is_damaged) {
			report_damage(batch, event.bytes.data, "event");
			continue;
		}
		class = classes_numbered(batch->loader->classes, batch->kernel, event.number);
		if (!class && !(class = find_other_class(batch, event.number, &event.payload))) {
			report_class(batch, event.bytes.data);
			continue;
		}
		if (class->function_number)
			event.payload = with_function_name(batch, class->function_number, event.payload);
		queued = enqueue(batch, event.time + batch->shift, QUEUED_MESSAGE, event.payload);
		queued->class = class;
		queued->offset = packet_offset_of(batch->packet, event.bytes.data);
		queued->tid = event.tid;
	}
}

static void load_compact(struct batch *batch, enum compact_list list)
{
	struct compact_cursor c = compact_open(&batch->loader->bundle, list);
	bool is_switch = list == COMPACT_SWITCHES;
	struct event_class *class =
		classes_numbered(batch->loader->classes, batch->kernel, is_switch ? NUMBER_SWITCH : NUMBER_WAKING);

	for (struct compact_event event; compact_next(&c, &event);) {
		struct queued *queued = enqueue(batch, event.time + batch->shift,
						is_switch ? QUEUED_SWITCH : QUEUED_WAKING, event.comm);

		queued->class = class;
		queued->detail = event.detail;
		queued->tid = event.pid;
		queued->prio = event.prio;
		queued->flags = (int16_t)event.flags;
	}
	if (c.failed)
		report_damage(batch, batch->packet->bundle.data, "arrays of compact scheduler events");
}

/* Until a trace names its kernel, the first one named anywhere will do; but not for traces appended to it. */
static struct kernel_classes *kernel_of(struct loader *loader, uint32_t machine)
{
	struct kernel_classes *kernel = table_get(&loader->part->kernels, machine);

	if (!kernel && loader->part == loader->survey->parts.items)
		kernel = table_get(&loader->survey->first_kernels, machine);
	return kernel ? kernel : classes_kernel(loader->classes, str_of(""));
}

/* `sequence` is NULL past the limit. */
static void load_bundle(struct loader *loader, const struct perfetto_packet *packet, struct sequence *sequence)
{
	struct batch batch = {
		.loader = loader, .packet = packet, .kernel = kernel_of(loader, packet->machine), .sequence = sequence
	};
	struct bundle *bundle = &loader->bundle;

	bundle_parse(bundle, packet->bundle);
	if (bundle->cpu >= QUEUE_CPU_LIMIT) {
		diag_damage(loader->diag, packet->offset, "skipped the events of CPU %" PRIu32 "; the limit is %d",
			    bundle->cpu, QUEUE_CPU_LIMIT - 1);
		return;
	}
	batch.shift = survey_shift(loader->survey, bundle);
	batch.stream = sequence ? sequences_stream(&loader->sequences, sequence, packet->machine, bundle->cpu) : NULL;
	if (!batch.stream) {
		report_limit(loader, packet);
		return;
	}
	batch.stream->machine = loader->part->first_machine + packet->machine;
	batch.stream->is_ruled_out = recording_rules_out_cpu(loader->classes->recording, bundle->cpu);
	load_losses(&batch);
	load_descriptors(&batch);
	/* On a tie, a switch goes last: the other events are by the thread that it switches out. */
	load_events(&batch);
	load_compact(&batch, COMPACT_WAKINGS);
	load_compact(&batch, COMPACT_SWITCHES);
	if (batch.last_time)
		batch.stream->last_time = batch.last_time;
	if (bundle->skips_some)
		set_owes_notice(&batch, true);
	if (bundle->has_long_name) {
		diag_damage(loader->diag, packet->offset,
			    "skipped compact scheduler events with a name past the limit of %d bytes",
			    NAME_LIMIT_BYTES);
		batch.stream->owes_reset = true;
	}
	if (bundle->damage)
		report_damage(&batch, bundle->damage, "bundle of events");
}

static void load_kernel(struct loader *loader, const struct perfetto_packet *packet)
{
	struct kernel_classes *kernel = classes_kernel(loader->classes, packet->system_info);

	if (kernel && loader->part->kernels.count < KERNELS_MAX)
		table_put(&loader->part->kernels, packet->machine, kernel);
	else
		diag_damage(loader->diag, packet->offset, "more than %d kernels or machines", KERNELS_MAX - 1);
}

void load_packet(struct loader *loader, const struct perfetto_packet *packet)
{
	struct table *by_id = &loader->part->sequences;
	struct sequence *sequence =
		packet->bundle.data ? sequences_get(&loader->sequences, by_id, packet->sequence) : NULL;

	loader->part->damage_count += packet->is_damaged;
	if (packet->system_info.data)
		load_kernel(loader, packet);
	if (!sequences_follow(&loader->sequences, by_id, packet))
		report_limit(loader, packet);
	if (packet->bundle.data)
		load_bundle(loader, packet, sequence);
}

void loader_end_part(struct loader *loader)
{
	sequences_forget(&loader->sequences, &loader->part->sequences);
	table_free(&loader->part->kernels);
}

void loader_free(struct loader *loader)
{
	sequences_free(&loader->sequences);
	free(loader->bundle.names.items);
	free(loader->rewritten.data);
}
