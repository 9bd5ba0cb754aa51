/* One recording as its reader sees it: the catalog to fill, and the sink that its events go to. */
#ifndef FTRACE_RECORDING_H
#define FTRACE_RECORDING_H

#include "ftrace/catalog.h"
#include "ftrace/definition.h"
#include "ftrace/sink.h"
#include "records/event_kinds.h"
#include "symbol/kernel.h"

struct ftrace_recording {
	struct catalog catalog;
	const struct event_sink *sink;
	struct sink metadata;	    /* notes each record in the catalog, and passes it on */
	bool loads_symbols_at_once; /* set it if the sink needs every KALLSYMS record */
	bool has_events;
	struct str release, arch; /* of the kernel, if the reader knows them */
	bool keeps_chains;
	/* For the user's kallsyms: where the recording has the kernel, and its own symbols, which that replaces. */
	struct recorded_kernel place;
	void (*load_own_symbols)(void *context);
	void *own_symbols_context;
	bool only_places_kernel; /* by those symbols, which are not kept */
	bool awaits_graph;	 /* the top buffer is a call graph, though its first event is no call */
	uint64_t defined_count;
	struct value values[EVENT_FIELDS_MAX]; /* for the reader to fill */
};

/* It must not move afterwards. Its types last until catalog_free(). */
void recording_init(struct ftrace_recording *recording, const struct event_sink *sink, struct diag *diag);
/* What the input suggests for the text, once its formats are known. `cpus` is 0 if unknown. */
void recording_describe(struct ftrace_recording *recording, enum style style, uint64_t cpus);
/* `load` will hand KALLSYMS records to recording->metadata: now, at the first look-up, or never. */
void recording_offer_symbols(struct ftrace_recording *recording, void (*load)(void *context), void *context);
/* Loads the user's kallsyms, if the sink needs all of it. By then the recording must have told where its kernel lay. */
void recording_end_metadata(struct ftrace_recording *recording);
/* One that no type has. */
uint64_t recording_new_id(struct ftrace_recording *recording);
/* Adds a type that the metadata lacks, from the text of a format file. Several may share a name. */
struct event_type *recording_add_type(struct ftrace_recording *recording, uint64_t id, struct str system,
				      struct str name, struct str text);
struct event_type *recording_define(struct ftrace_recording *recording, const struct event_definition *definition);
enum demand recording_ask_sink(struct ftrace_recording *recording, struct event_type *type);
void recording_put_unusual(struct ftrace_recording *recording, struct ftrace_event event);
/* In arguments.c. If an event with TRAIT_ARGUMENT_WORDS has any, it gets the type of its function's prototype. */
void arguments_name(struct ftrace_recording *recording, struct ftrace_event *event);

/* The type is prepared if this is DEMAND_FIELDS. */
static inline enum demand recording_demand(struct ftrace_recording *recording, struct event_type *type)
{
	return UNLIKELY(type->demand == DEMAND_UNASKED) ? recording_ask_sink(recording, type) : type->demand;
}

static inline bool recording_rules_out_cpu(const struct ftrace_recording *recording, int64_t cpu)
{
	const struct event_sink *sink = recording->sink;

	return recording->has_events && sink->rules_out_cpu && sink->rules_out_cpu(sink->context, cpu);
}

/* Only if there is a demand for its type. */
static inline void recording_put_event(struct ftrace_recording *recording, const struct ftrace_event *event)
{
	if (UNLIKELY(event->type->traits & TRAIT_ARGUMENT_WORDS || recording->catalog.relocations.count))
		recording_put_unusual(recording, *event);
	else
		recording->sink->take_event(recording->sink->context, event);
}

static inline void recording_put_loss(struct ftrace_recording *recording, struct event_loss loss)
{
	recording->sink->take_loss(recording->sink->context, &loss);
}

#endif
