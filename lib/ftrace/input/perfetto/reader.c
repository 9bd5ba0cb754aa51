#include "ftrace/input/perfetto/reader.h"

#include "ftrace/input/perfetto/load.h"

/* How far a part has been read. */
struct part_reader {
	const struct trace_part *part;
	uint64_t offset;
	size_t stretch, filled;
	struct part_state state;
};

struct reading {
	struct classes classes;
	struct tasks tasks;
	struct survey survey;
	struct time_queue queue;
	struct loader loader;
	struct replay replay;
	struct part_reader *current;
	struct heap waiting; /* the other unfinished readers, by earliest_ahead() */
};

/* There are no more stretches than were surveyed, unless the file has changed since. */
static uint64_t earliest_ahead(const struct reading *r, const struct part_reader *reader)
{
	return reader->stretch < reader->part->stretch_end ? r->survey.earliest.items[reader->stretch] : UINT64_MAX;
}

static uint64_t earliest_elsewhere(const struct reading *r)
{
	return r->waiting.count ? r->waiting.items[0].key : UINT64_MAX;
}

static void replay_settled(struct reading *r)
{
	uint64_t here = earliest_ahead(r, r->current), elsewhere = earliest_elsewhere(r);

	if (here && elsewhere)
		replay_until(&r->replay, &r->queue, (here < elsewhere ? here : elsewhere) - 1);
}

static void take_packet(void *context, const struct perfetto_packet *packet)
{
	struct reading *r = context;

	load_packet(&r->loader, packet);
	if (packet->bundle.data && stretch_add(&r->current->filled, packet->bundle)) {
		r->current->stretch++;
		replay_settled(r);
	}
}

static void wait_for_turn(struct reading *r, struct part_reader *reader)
{
	heap_push(&r->waiting, (struct heap_item){ earliest_ahead(r, reader), reader->offset, reader });
}

/* Joined traces may cover the same time. Reading whichever is behind keeps their events from piling up. */
static void read_parts(struct reading *r, struct input *in)
{
	struct part_reader *readers = mem_zeroed(r->survey.parts.count, sizeof *readers);
	struct packet_walk walk = { .in = in,
				    .take = take_packet,
				    .context = r,
				    .reports_damage = true,
				    .expansion_end = r->survey.expansion_end };

	for (size_t i = 0; i < r->survey.parts.count; i++) {
		const struct trace_part *part = &r->survey.parts.items[i];

		readers[i] = (struct part_reader){
			.part = part, .offset = part->start, .stretch = part->first_stretch, .state.is_first = !i
		};
		wait_for_turn(r, &readers[i]);
	}
	while (r->waiting.count) {
		struct part_reader *reader = r->current = r->waiting.items[0].stream;

		heap_pop(&r->waiting);
		replay_settled(r);
		loader_enter_part(&r->loader, &reader->state);
		while (reader->offset < reader->part->end && earliest_ahead(r, reader) <= earliest_elsewhere(r))
			reader->offset = walk_step(&walk, reader->offset);
		if (reader->offset < reader->part->end)
			wait_for_turn(r, reader);
		else
			loader_end_part(&r->loader);
	}
	replay_until(&r->replay, &r->queue, UINT64_MAX);
	walk_free(&walk);
	free(r->waiting.items);
	free(readers);
}

static void warn_of_oddities(const struct survey *survey, struct diag *diag)
{
	if (survey->clocks_seen & (survey->clocks_seen - 1))
		diag_warn(diag, "the events have several clocks; all times are moved to that of the first");
	if (survey->has_other_machines)
		diag_warn(diag, "the trace has events of other machines, which the lines do not tell apart");
}

void perfetto_read(struct input *in, struct ftrace_recording *recording)
{
	struct diag *diag = in->diag;
	struct reading r = { .classes.recording = recording, .queue.diag = diag };
	uint64_t start = input_offset(in);

	tasks_init(&r.tasks, diag, &recording->metadata);
	loader_init(&r.loader, &r.survey, &r.classes, &r.queue, diag);
	replay_init(&r.replay, &r.classes, &r.tasks, diag);
	input_spool(in);
	recording_describe(recording, STYLE_SYSTRACE, 0);
	/* The unknown kernel comes first, so that there is always room for it. */
	classes_kernel(&r.classes, str_of(""));
	survey_trace(&r.survey, in, start, &r.classes, &r.tasks);
	diag->bytes_read = 0;
	read_parts(&r, in);
	if (r.survey.lost_count && !r.replay.has_marked_loss)
		recording_put_loss(recording,
				   (struct event_loss){ .time = NO_TIME, .cpu = NO_ID, .count = r.survey.lost_count });
	else if (r.loader.notices_owed)
		recording_put_loss(recording,
				   (struct event_loss){ .time = NO_TIME, .cpu = NO_ID, .count = UNKNOWN_COUNT });
	warn_of_oddities(&r.survey, diag);

	free(r.replay.decoded.list.data);
	loader_free(&r.loader);
	time_queue_free(&r.queue);
	survey_free(&r.survey);
	threads_free(&r.tasks.threads);
	classes_free(&r.classes);
}
