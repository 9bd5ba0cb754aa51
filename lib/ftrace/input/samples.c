#include "ftrace/input/samples.h"

#include "cli/source.h"
#include "ftrace/input/payload.h"

#define ATTR_TYPE_TRACEPOINT 2

struct samples {
	struct printer *printer;
	struct intern others; /* the names of events that are no tracepoints, whose raw data is something else */
	struct buffer body;
};

static void take_sample(struct samples *samples, const struct record *r)
{
	struct printer *printer = samples->printer;
	struct span payload = record_span(r, SAMPLE_RAW);
	struct trace_event event = { .time = r->time, .cpu = r->cpu, .tid = r->tid, .tgid = r->pid };

	if (payload.len < PAYLOAD_HEADER_SIZE || intern_find(&samples->others, record_span(r, SAMPLE_EVENT))) {
		tool_emit(printer->tool, r);
		return;
	}
	/* A task that has been reaped has no ids for perf. */
	if (event.tid < 0)
		event.tid = payload_tid(payload, printer->catalog.kernel.big);
	if (record_has(r, SAMPLE_COMM))
		event.comm = record_span(r, SAMPLE_COMM);
	if (payload_decode(printer, payload, NO_OFFSET, &event))
		printer_event(printer, &event);
}

/* The arguments as the line has them. */
static struct value join_arguments(struct buffer *body, const struct record *r)
{
	body->len = 0;
	for (size_t i = 0; i < r->extra_count; i++) {
		struct span key = r->extras[i].key, value = value_span(&r->extras[i].value);

		if (!span_starts(key, ARGUMENT_PREFIX))
			continue;
		key = span_from(key, strlen(ARGUMENT_PREFIX));
		buffer_add(body, " ", body->len != 0);
		buffer_add(body, key.data, key.len);
		buffer_add(body, "=", 1);
		buffer_add(body, value.data, value.len);
	}
	return value_of_bytes(buffer_span(body));
}

/* The description of a type for which no FORMAT line came. */
static const char formatless[] = "format:\n\tfield:__data_loc char[] _;\toffset:8;\tsize:4;\nprint fmt: \"%s\", REC->_";

static struct event_type *type_of_line(struct catalog *catalog, const struct record *r)
{
	struct span system = record_span(r, EVENT_SYSTEM), name = record_span(r, EVENT_EVENT);
	struct event_type *type = catalog_type(catalog, record_number(r, EVENT_FORMAT, NO_TYPE_ID));

	if (!type)
		type = catalog_find(catalog, system, name);
	if (!type) {
		type = catalog_add(catalog, NO_TYPE_ID, system, name, span_of(formatless));
		type->is_formatless = true;
	}
	return type;
}

static void take_line(struct samples *samples, const struct record *r)
{
	struct printer *printer = samples->printer;
	struct catalog *catalog = &printer->catalog;
	struct trace_event event = { .type = type_of_line(catalog, r) };

	if (!printer_wants(printer, event.type))
		return;
	if (event.type->is_formatless && !event.type->is_ready && !printer->tool->prints_records)
		diag_warn(catalog->diag,
			  "no FORMAT line describes %.*s, so it is shown as name=value; ftfmt --all writes them",
			  SPAN_ARGS(event.type->name));
	catalog_prepare(catalog, event.type);
	event_of_record(&printer->records, catalog, r, printer->values, &event);
	if (event.type->is_formatless && printer->tool->prints_records) {
		if (printer_keeps_names(printer, &event))
			tool_emit(printer->tool, r);
		return;
	}
	if (event.type->is_formatless)
		printer->values[0] = join_arguments(&samples->body, r);
	printer_event(printer, &event);
}

static void take(void *context, const struct record *r)
{
	struct samples *samples = context;
	enum perf_kind kind = perf_kind_of(r);

	if (kind == KIND_ATTR && record_number(r, ATTR_TYPE, ATTR_TYPE_TRACEPOINT) != ATTR_TYPE_TRACEPOINT)
		intern_add(&samples->others, record_span(r, ATTR_EVENT));
	if (kind == KIND_SAMPLE)
		take_sample(samples, r);
	else if (r->kind == &event_kind)
		take_line(samples, r);
	else if (kind != KIND_KALLSYMS || !samples->printer->catalog.keeps_symbols)
		sink_put(&samples->printer->side, r);
}

void samples_read(struct printer *printer, enum format format)
{
	struct samples samples = { .printer = printer };

	source_read(printer->tool, format, NULL, &(struct sink){ take, &samples });
	intern_free(&samples.others);
	free(samples.body.data);
}
