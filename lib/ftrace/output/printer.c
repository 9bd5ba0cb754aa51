#include "ftrace/output/printer.h"

#include "records/perf_kinds.h"

/* Above those of ring buffers, which have 16 bits. */
#define FIRST_DEFINED_ID 100000

static void note_trace(struct printer *printer, const struct record *r)
{
	char digits[PUT_MAX];
	uint64_t cpus = record_number(r, TRACE_CPUS, 0);

	if (!printer->style_is_fixed && !printer->text.has_heading)
		printer->text.options.style =
			record_number(r, TRACE_STYLE, 0) == STYLE_SYSTRACE ? STYLE_SYSTRACE : STYLE_KERNEL;
	printer->text.cpu_digits = (unsigned)(put_unsigned(digits, cpus - !!cpus) - digits);
}

static void take_side(void *context, const struct record *r)
{
	struct printer *printer = context;
	enum perf_kind kind = perf_kind_of(r);

	if (r->kind == &trace_kind)
		note_trace(printer, r);
	else if (kind == KIND_LOST && !printer->tool->prints_records)
		text_lost(&printer->text, r->cpu, record_number(r, LOST_LOST, UNKNOWN_COUNT));
	else
		catalog_note(&printer->catalog, r);
	tool_emit(printer->tool, r);
}

void printer_init(struct printer *printer, struct tool *tool, const struct printer_options *options)
{
	uint64_t wanted = tool->prints_records ? writer_wants(&tool->writer, &event_kind) : 0;

	*printer = (struct printer){ .tool = tool, .side = { take_side, printer } };
	catalog_init(&printer->catalog, &tool->diag);
	text_init(&printer->text, options->text, &tool->out, &printer->catalog.kernel, &tool->diag);
	name_filter_init(&printer->events, "event", options->events);
	name_filter_init(&printer->instances, "instance", options->instances);
	name_filter_init(&printer->comms, "comm", options->comms);
	printer->filters_names = options->instances || options->comms;
	printer->text.options.names_instances = !options->instances || strpbrk(options->instances, ",*?[");
	printer->style_is_fixed = options->text.style != STYLE_OF_INPUT;
	/* Only -F asks for it, as it says again what the arguments do. */
	printer->wants_text = wanted != UINT64_MAX && wanted & BIT(EVENT_TEXT);
}

void printer_describe_trace(struct printer *printer, enum style style, uint64_t cpus)
{
	struct record r;

	record_start(&r, &trace_kind);
	record_set(&r, TRACE_STYLE, style);
	if (cpus)
		record_set(&r, TRACE_CPUS, cpus);
	take_side(printer, &r);
}

void printer_offer_symbols(struct printer *printer, void (*load)(void *context), void *context)
{
	struct symbols *symbols = &printer->catalog.kernel.symbols;
	struct tool *tool = printer->tool;

	if (printer->catalog.keeps_symbols)
		return;
	if (tool->prints_records && writer_wants(&tool->writer, &perf_kinds[KIND_KALLSYMS])) {
		load(context);
		return;
	}
	symbols->load = load;
	symbols->context = context;
}

struct event_type *printer_add_type(struct printer *printer, uint64_t id, struct span system, struct span name,
				    struct span text)
{
	struct record r;

	record_start(&r, &perf_kinds[KIND_FORMAT]);
	record_set(&r, FORMAT_ID, id);
	record_set_span(&r, FORMAT_SYSTEM, system);
	record_set_span(&r, FORMAT_EVENT, name);
	record_set_span(&r, FORMAT_DESCRIPTION, text);
	tool_emit(printer->tool, &r);
	return catalog_add(&printer->catalog, id, system, name, text);
}

struct event_type *printer_define(struct printer *printer, const struct event_definition *definition)
{
	uint64_t id = FIRST_DEFINED_ID + printer->defined_count++;
	struct buffer text = { 0 };
	struct event_type *type;

	definition_describe(definition, id, &text);
	type = printer_add_type(printer, id, definition->system, definition->name, buffer_span(&text));
	free(text.data);
	return type;
}

bool printer_wants(struct printer *printer, struct event_type *type)
{
	struct buffer full = { 0 };
	bool keeps;

	if (type->verdict != VERDICT_OPEN)
		return type->verdict == VERDICT_KEEP;
	buffer_add(&full, type->system.data, type->system.len);
	buffer_add(&full, ":", 1);
	buffer_add(&full, type->name.data, type->name.len);
	/* All are tried, so that no pattern is said to have matched nothing. */
	keeps = name_filter_keeps(&printer->events, type->name);
	keeps |= name_filter_keeps(&printer->events, buffer_span(&full));
	full.data[type->system.len] = '/';
	keeps |= name_filter_keeps(&printer->events, buffer_span(&full));
	free(full.data);
	printer->has_events = true;
	type->verdict = keeps ? VERDICT_KEEP : VERDICT_DROP;
	return keeps;
}

bool printer_keeps_names(struct printer *printer, const struct trace_event *event)
{
	bool keeps =
		name_filter_keeps(&printer->instances, event->instance.len ? event->instance : span_of(MAIN_INSTANCE));

	return name_filter_keeps(&printer->comms, text_task_name(event)) && keeps;
}

static void write_record(struct printer *printer, const struct trace_event *event)
{
	struct record r;

	record_of_event(&printer->records, &printer->catalog, event, &r);
	/* The arguments of trace_printk are no use while they are packed. */
	if (printer->wants_text || (event->type->traits & TRAIT_MESSAGE && span_is(event->type->name, "bprint")))
		record_set_span(&r, EVENT_TEXT, text_body(&printer->text, event));
	writer_put(&printer->tool->writer, &r);
}

void printer_event(struct printer *printer, const struct trace_event *event)
{
	struct tool *tool = printer->tool;

	if (UNLIKELY(event->type->verdict != VERDICT_KEEP) && !printer_wants(printer, event->type))
		return;
	if (tool->filter.active &&
	    !filter_matches(&tool->filter, ROLE_DATA, event->time, event->cpu, event->tgid, event->tid))
		return;
	if (printer->filters_names && !printer_keeps_names(printer, event))
		return;
	catalog_prepare(&printer->catalog, event->type);
	if (tool->prints_records)
		write_record(printer, event);
	else
		text_event(&printer->text, event);
}

void printer_lost(struct printer *printer, uint64_t time, int64_t cpu, uint64_t count)
{
	struct record r;

	record_start(&r, &perf_kinds[KIND_LOST]);
	r.time = time;
	r.cpu = cpu;
	if (count != UNKNOWN_COUNT) {
		record_set(&r, LOST_LOST, count);
		printer->lost_events += count;
	}
	printer->losses++;
	take_side(printer, &r);
}

void printer_finish(struct printer *printer)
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
	if (!printer->has_events && diag->status == STATUS_CLEAN)
		diag_warn(diag, "the input holds no ftrace events");
	name_filter_finish(&printer->events, diag);
	name_filter_finish(&printer->instances, diag);
	name_filter_finish(&printer->comms, diag);
	records_free(&printer->records);
	text_free(&printer->text);
	catalog_free(&printer->catalog);
}
