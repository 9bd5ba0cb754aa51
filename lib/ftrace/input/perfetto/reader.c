/*
 * Perfetto traces, read twice. The first pass (survey.h) notes how early the events of each stretch of the file are.
 * The second (load.h) queues the events (time_queue.h), and those that nothing later can precede go to the sink
 * (replay.h).
 */
#include "ftrace/input/perfetto/load.h"
#include "ftrace/input/stream.h"

struct reading {
	struct classes classes;
	struct tasks tasks;
	struct survey survey;
	struct time_queue queue;
	struct loader loader;
	struct replay replay;
	struct packet_walk walk;
	struct heap waiting; /* the unfinished parts other than the loader's, by earliest_ahead() */
	uint64_t unsettled;  /* the earliest time that an event can have which is still to be loaded */
	uint64_t last;	     /* of the events that may be handed over now */
	bool is_loaded;
};

/* There are no more stretches than were surveyed, unless the file has changed since. */
static uint64_t earliest_ahead(const struct reading *r, const struct trace_part *part)
{
	return part->stretch < part->stretch_end ? r->survey.earliest.items[part->stretch] : UINT64_MAX;
}

static uint64_t earliest_elsewhere(const struct reading *r)
{
	return r->waiting.count ? r->waiting.items[0].key : UINT64_MAX;
}

/* Returns whether all that no later event can precede has been handed over. */
static bool replay_settled(struct reading *r)
{
	return (!r->unsettled && !r->is_loaded) ||
	       replay_until(&r->replay, &r->queue, r->is_loaded ? UINT64_MAX : r->unsettled - 1, r->last);
}

static void note_settled(struct reading *r)
{
	r->unsettled = u64_min(earliest_ahead(r, r->loader.part), earliest_elsewhere(r));
}

static void take_packet(void *context, const struct perfetto_packet *packet)
{
	struct reading *r = context;

	load_packet(&r->loader, packet);
	if (packet->bundle.data && stretch_add(&r->loader.part->filled, packet->bundle)) {
		r->loader.part->stretch++;
		note_settled(r);
		/* A compressed packet may hold many stretches, but cannot be loaded on after a replay that stops. */
		if (r->unsettled <= r->last)
			replay_settled(r);
	}
}

static void wait_for_turn(struct reading *r, struct trace_part *part)
{
	heap_push(&r->waiting, (struct heap_item){ earliest_ahead(r, part), part->offset, part });
}

/* Joined traces may cover the same time. Reading whichever is behind keeps their events from piling up. */
static void load_more(struct reading *r)
{
	struct trace_part *part = r->loader.part;

	if (part && part->offset < part->end && earliest_ahead(r, part) <= earliest_elsewhere(r)) {
		part->offset = walk_step(&r->walk, part->offset);
		return;
	}
	if (part && part->offset < part->end)
		wait_for_turn(r, part);
	else if (part)
		loader_end_part(&r->loader);
	if ((r->is_loaded = !r->waiting.count))
		return;
	r->loader.part = r->waiting.items[0].stream;
	heap_pop(&r->waiting);
	note_settled(r);
}

/* Those that no bundle has placed. */
static void put_other_losses(const struct reading *r)
{
	if (r->survey.lost_count && !r->replay.has_marked_loss)
		recording_put_loss(r->classes.recording, unplaced_loss(r->survey.lost_count));
	else if (r->loader.notices_owed)
		recording_put_loss(r->classes.recording, unplaced_loss(UNKNOWN_COUNT));
	if (r->survey.kprobe_misses)
		recording_put_loss(r->classes.recording, unplaced_loss(r->survey.kprobe_misses));
}

static bool advance(void *context, uint64_t *time)
{
	struct reading *r = context;

	for (r->last = *time; replay_settled(r); load_more(r)) {
		if (r->is_loaded) {
			put_other_losses(r);
			return false;
		}
	}
	*time = r->replay.next->time;
	return true;
}

static void warn_of_oddities(const struct survey *survey, struct diag *diag)
{
	if (survey->clocks_seen & (survey->clocks_seen - 1))
		diag_warn(diag, "the events have several clocks; all times are moved to that of the first");
	if (survey->has_other_machines)
		diag_warn(diag,
			  "the trace has events of other machines, which only records tell apart, by the key machine");
}

static void report_other_packets(const struct survey *survey, struct ftrace_recording *recording)
{
	struct buffer counts = { 0 };

	for (const struct other_packets *kind = survey->others; kind < survey->others + OTHER_KINDS_MAX && kind->count;
	     kind++) {
		char room[2 * PUT_MAX];
		struct str name = packet_data_name(kind->number, room);
		struct record r;

		record_start(&r, &ftrace_sideband_kinds[KIND_SKIPPED]);
		record_set_str(&r, SKIPPED_NAME, name);
		record_set(&r, SKIPPED_COUNT, kind->count);
		sink_put(&recording->metadata, &r);
		text_append(&counts, "%s%.*s %" PRIu64, counts.len ? ", " : "", STR_ARGS(name), kind->count);
	}
	if (counts.len)
		diag_warn(recording->catalog.diag, "packets that are not ftrace's are skipped: %.*s", (int)counts.len,
			  counts.data);
	free(counts.data);
}

/* The name of a kernel's classes is its release and its machine. */
static struct str arch_of(const struct survey *survey, struct ftrace_recording *recording)
{
	const struct kernel_classes *kernel = table_get(&survey->first_kernels, 0);
	struct str name = kernel ? kernel->name : str_of("");

	str_split(&name, ' ');
	return arena_copy(&recording->catalog.arena, name);
}

static void close_trace(void *context)
{
	struct reading *r = context;

	warn_of_oddities(&r->survey, r->queue.diag);
	free(r->walk.unpacked.data);
	free(r->waiting.items);
	free(r->replay.decoded.list.data);
	loader_free(&r->loader);
	time_queue_free(&r->queue);
	survey_free(&r->survey);
	tasks_free(&r->tasks);
	classes_free(&r->classes);
	free(r);
}

struct event_stream perfetto_open(struct input *in, struct ftrace_recording *recording)
{
	struct reading *r = mem_zeroed(1, sizeof *r);
	struct diag *diag = r->queue.diag = in->diag;

	r->classes.recording = recording;
	r->tasks = (struct tasks){ .diag = diag, .processes = &recording->metadata };
	r->loader = (struct loader){ .survey = &r->survey, .classes = &r->classes, .queue = &r->queue, .diag = diag };
	r->replay = (struct replay){ .classes = &r->classes, .tasks = &r->tasks };
	r->walk = (struct packet_walk){ .in = in, .take = take_packet, .context = r, .reports_damage = true };
	input_spool(in);
	/* The unknown kernel comes first, so that there is always room for it. */
	classes_kernel(&r->classes, str_of(""));
	survey_trace(&r->survey, in, &r->classes, &r->tasks);
	diag->bytes_read = 0;
	recording->arch = arch_of(&r->survey, recording);
	recording_describe(recording, STYLE_SYSTRACE, r->survey.cpu_count);
	report_other_packets(&r->survey, recording);
	r->replay.event.is_gapless = !r->survey.may_have_losses;
	r->walk.expansion_end = r->survey.expansion_end;
	FOR_EACH (part, r->survey.parts.items, r->survey.parts.count)
		wait_for_turn(r, part);
	return (struct event_stream){ .reader = r, .advance = advance, .close = close_trace, .is_sorted = true };
}
