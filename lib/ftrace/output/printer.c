#include "ftrace/output/printer.h"

#include "records/perf_kinds.h"

static enum demand demand(void *context, struct event_type *type)
{
	struct event_printer *printer = context;

	if (type->is_formatless && !type->is_text && printer->prints_text)
		diag_warn(&printer->tool->diag,
			  "no FORMAT line describes %.*s, so it is shown as name=value; ftfmt --all writes them",
			  STR_ARGS(type->name));
	return printer->prints_text || printer->records.wants_all_arguments ||
			       record_maker_needs_fields(&printer->records, type)
		       ? DEMAND_FIELDS
		       : DEMAND_HEADER;
}

static void write_text(void *context, const struct ftrace_event *event)
{
	text_event(&((struct event_printer *)context)->text, event);
}

static void write_record(void *context, const struct ftrace_event *event)
{
	struct event_printer *printer = context;
	struct record r;

	record_of_event(&printer->records, event, &r);
	sink_put(&printer->tool->kept, &r);
}

static void take_loss(void *context, const struct event_loss *loss)
{
	struct event_printer *printer = context;
	struct record r;

	record_start(&r, &perf_kinds[KIND_LOST]);
	r.time = loss->time;
	r.cpu = loss->cpu;
	if (loss->count != UNKNOWN_COUNT)
		record_set(&r, LOST_LOST, loss->count);
	/* The reader of records has a warning of its own. */
	if (!loss->line) {
		printer->losses++;
		printer->lost_events += record_number(&r, LOST_LOST, 0);
	}
	if (printer->prints_text)
		text_lost(&printer->text, loss);
	else
		sink_put(&printer->tool->sink, loss->line ? loss->line : &r);
}

static void take_text(void *context, struct str text)
{
	text_copy(&((struct event_printer *)context)->text, text);
}

static void take_record(void *context, const struct record *r)
{
	struct event_printer *printer = context;

	text_note(&printer->text, r);
	if (r->kind == &perf_kinds[KIND_FORMAT])
		event_keys_note_format(&printer->tool->event_keys, r);
	sink_put(&printer->tool->sink, r);
}

void printer_init(struct event_printer *printer, struct tool *tool, struct text_options options, bool prints_text)
{
	*printer = (struct event_printer){ .tool = tool, .prints_text = prints_text };
	printer->sink = (struct event_sink){ .context = printer,
					     .demand = demand,
					     .take_event = prints_text ? write_text : write_record,
					     .take_loss = take_loss,
					     .take_text = prints_text ? take_text : NULL,
					     .records = { .take = take_record, .context = printer } };
	text_init(&printer->text, options, &tool->out, &tool->diag);
	printer->records = (struct record_maker){
		.text = &printer->text,
		.keys = &tool->keys,
		.uses = KEY_IN_OUTPUT,
		.wanted = tool_wants_in_output(tool, &ftrace_kinds[KIND_EVENT]) |
			  (options.shows_retval ? BIT(EVENT_RETVAL) : 0),
		.wants_all_arguments = !tool->selection.chosen.count && !tool->grouping,
	};
}

void printer_finish(struct event_printer *printer)
{
	struct diag *diag = &printer->tool->diag;
	const char *places = printer->losses > 1 ? "places" : "place";

	if (printer->prints_text && diag->status == STATUS_CLEAN)
		text_heading(&printer->text, 0, str_of(""));
	if (printer->lost_events)
		diag_warn(diag, "events were lost in %" PRIu64 " %s: at least %" PRIu64, printer->losses, places,
			  printer->lost_events);
	else if (printer->losses)
		diag_warn(diag, "events were lost in %" PRIu64 " %s", printer->losses, places);
	record_maker_free(&printer->records);
	text_free(&printer->text);
}
