#include "ftrace/output/printer.h"

#include "ftrace/output/graph.h"
#include "records/perf_kinds.h"

static enum demand demand(void *context, struct event_type *type)
{
	struct tool *tool = ((struct event_printer *)context)->tool;

	if (type->is_formatless && !tool->prints_records)
		diag_warn(&tool->diag,
			  "no FORMAT line describes %.*s, so it is shown as name=value; ftfmt --all writes them",
			  SPAN_ARGS(type->name));
	return DEMAND_FIELDS;
}

static void write_text(void *context, const struct ftrace_event *event)
{
	text_event(&((struct event_printer *)context)->text, event);
}

static void write_record(void *context, const struct ftrace_event *event)
{
	struct event_printer *printer = context;
	struct record r;

	if (UNLIKELY(event->line)) {
		writer_put(&printer->tool->writer, event->line);
		return;
	}
	record_of_event(&printer->records, event, &r);
	if (event->has_retval && printer->wants_retval)
		record_set(&r, EVENT_RETVAL, event->retval);
	/* The arguments of trace_printk are no use while they are packed. */
	if (printer->wants_text || (event->type->traits & TRAIT_MESSAGE && span_is(event->type->name, "bprint")))
		record_set_span(&r, EVENT_TEXT, text_body(&printer->text, event));
	writer_put(&printer->tool->writer, &r);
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
	if (printer->tool->prints_records)
		tool_emit(printer->tool, loss->line ? loss->line : &r);
	else
		text_lost(&printer->text, loss);
}

static bool take_text(void *context, struct span text)
{
	struct event_printer *printer = context;

	if (!printer->tool->prints_records)
		text_copy(&printer->text, text);
	return !printer->tool->prints_records;
}

static void note_trace(struct event_printer *printer, const struct record *r)
{
	char digits[PUT_MAX];
	uint64_t cpus = record_number(r, TRACE_CPUS, 0);

	if (!printer->style_is_fixed && !printer->text.has_heading)
		printer->text.options.style =
			record_number(r, TRACE_STYLE, 0) == STYLE_SYSTRACE ? STYLE_SYSTRACE : STYLE_KERNEL;
	printer->text.cpu_digits = (unsigned)(put_unsigned(digits, cpus - !!cpus) - digits);
	if (printer->text.options.follows_tracer && span_is(record_span(r, TRACE_TRACER), GRAPH_TRACER))
		graph_begin(&printer->text, span_of(""));
}

static void take_record(void *context, const struct record *r)
{
	struct event_printer *printer = context;

	if (r->kind == &ftrace_sideband_kinds[KIND_TRACE])
		note_trace(printer, r);
	tool_emit(printer->tool, r);
}

void printer_init(struct event_printer *printer, struct tool *tool, struct text_options options)
{
	uint64_t wanted = tool->prints_records ? writer_wants(&tool->writer, &event_kind) : 0;

	*printer = (struct event_printer){ .tool = tool, .style_is_fixed = options.style != STYLE_OF_INPUT };
	printer->sink =
		(struct event_sink){ printer, demand, write_text, take_loss, take_text, { take_record, printer } };
	if (tool->prints_records)
		printer->sink.take_event = write_record;
	text_init(&printer->text, options, &tool->out, &tool->diag);
	printer->wants_text = wanted & BIT(EVENT_TEXT);
	printer->wants_retval = wanted & BIT(EVENT_RETVAL) || options.shows_retval;
}

void printer_finish(struct event_printer *printer)
{
	struct diag *diag = &printer->tool->diag;
	const char *places = printer->losses > 1 ? "places" : "place";

	if (!printer->tool->prints_records && diag->status == STATUS_CLEAN)
		text_heading(&printer->text, 0, span_of(""));
	if (printer->lost_events)
		diag_warn(diag, "events were lost in %" PRIu64 " %s: at least %" PRIu64, printer->losses, places,
			  printer->lost_events);
	else if (printer->losses)
		diag_warn(diag, "events were lost in %" PRIu64 " %s", printer->losses, places);
	record_maker_free(&printer->records);
	text_free(&printer->text);
}
