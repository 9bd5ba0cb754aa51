#include "perfetto/reader.h"

#include "perfetto/load.h"

struct reading {
	struct classes classes;
	struct tasks tasks;
	struct survey survey;
	struct queue queue;
	struct loader loader;
	struct replay replay;
	size_t stretch, filled;
};

static void take_packet(void *context, const struct packet *packet)
{
	struct reading *r = context;
	uint64_t earliest;

	load_packet(&r->loader, packet);
	/* There are no more stretches than were surveyed, unless the file has changed since. */
	if (!packet->bundle.data || !stretch_add(&r->filled, packet->bundle) ||
	    ++r->stretch >= r->survey.earliest.count)
		return;
	earliest = r->survey.earliest.items[r->stretch];
	if (earliest)
		queue_drain(&r->queue, earliest - 1, replay_entry, &r->replay);
}

static void warn_of_oddities(const struct survey *survey, struct diag *diag)
{
	if (survey->clocks_seen & (survey->clocks_seen - 1))
		diag_warn(diag, "the events have several clocks; all times are moved to that of the first");
	if (survey->has_other_machines)
		diag_warn(diag, "the trace has events of other machines, which the lines do not tell apart");
}

void perfetto_read(struct input *in, struct printer *printer)
{
	struct diag *diag = in->diag;
	struct reading r = {
		.classes = { .printer = printer },
		.tasks = { .diag = diag },
		.queue = { .diag = diag },
		.loader = { .survey = &r.survey, .classes = &r.classes, .queue = &r.queue, .diag = diag },
		.replay = { .classes = &r.classes, .tasks = &r.tasks, .diag = diag },
	};
	uint64_t start = input_offset(in);

	input_spool(in);
	printer_describe_trace(printer, STYLE_SYSTRACE, 0);
	/* The unknown kernel comes first, so that there is always room for it. */
	classes_kernel(&r.classes, span_of(""));
	survey_trace(&r.survey, in, start, &r.classes, &r.tasks);
	diag->bytes_read = 0;
	packets_walk(in, start, &(struct packet_sink){ take_packet, &r, true });
	queue_drain(&r.queue, UINT64_MAX, replay_entry, &r.replay);
	if (r.survey.lost_count && !r.replay.has_marked_loss)
		printer_lost(printer, NO_TIME, NO_ID, r.survey.lost_count);
	else if (r.loader.notices_owed)
		printer_lost(printer, NO_TIME, NO_ID, UNKNOWN_COUNT);
	warn_of_oddities(&r.survey, diag);

	free(r.replay.decoded.list.data);
	loader_free(&r.loader);
	queue_free(&r.queue);
	survey_free(&r.survey);
	tasks_free(&r.tasks);
	classes_free(&r.classes);
}
