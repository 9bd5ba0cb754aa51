#include "ftrace/recording.h"

#include "records/perf_kinds.h"

/* Above those of ring buffers, which have 16 bits. */
#define FIRST_DEFINED_ID 100000

static void take_metadata(void *context, const struct record *r)
{
	struct ftrace_recording *recording = context;

	catalog_note(&recording->catalog, r);
	sink_put(&recording->sink->records, r);
}

void recording_init(struct ftrace_recording *recording, const struct event_sink *sink, struct diag *diag)
{
	*recording = (struct ftrace_recording){ .sink = sink, .metadata = { take_metadata, recording } };
	catalog_init(&recording->catalog, diag);
}

void recording_describe(struct ftrace_recording *recording, enum style style, uint64_t cpus)
{
	struct record r;

	record_start(&r, &ftrace_sideband_kinds[KIND_TRACE]);
	record_set(&r, TRACE_STYLE, style);
	if (cpus)
		record_set(&r, TRACE_CPUS, cpus);
	take_metadata(recording, &r);
}

void recording_offer_symbols(struct ftrace_recording *recording, void (*load)(void *context), void *context)
{
	struct traced_symbols *symbols = &recording->catalog.kernel.symbols;

	if (recording->catalog.keeps_symbols)
		return;
	if (recording->loads_symbols_at_once) {
		load(context);
		return;
	}
	symbols->load = load;
	symbols->context = context;
}

struct event_type *recording_add_type(struct ftrace_recording *recording, uint64_t id, struct span system,
				      struct span name, struct span text)
{
	struct record r;

	record_start(&r, &perf_kinds[KIND_FORMAT]);
	record_set(&r, FORMAT_ID, id);
	record_set_span(&r, FORMAT_SYSTEM, system);
	record_set_span(&r, FORMAT_EVENT, name);
	record_set_span(&r, FORMAT_DESCRIPTION, text);
	sink_put(&recording->sink->records, &r);
	return catalog_add(&recording->catalog, id, system, name, text);
}

struct event_type *recording_define(struct ftrace_recording *recording, const struct event_definition *definition)
{
	uint64_t id = FIRST_DEFINED_ID + recording->defined_count++;
	struct buffer text = { 0 };
	struct event_type *type;

	definition_describe(definition, id, &text);
	type = recording_add_type(recording, id, definition->system, definition->name, buffer_span(&text));
	free(text.data);
	return type;
}

enum demand recording_ask_sink(struct ftrace_recording *recording, struct event_type *type)
{
	recording->has_events = true;
	type->demand = recording->sink->demand(recording->sink->context, type);
	if (type->demand == DEMAND_FIELDS)
		catalog_prepare(&recording->catalog, type);
	return type->demand;
}
