#include "ftrace/recording.h"

#include "records/perf_kinds.h"

/* Above those of ring buffers, which have 16 bits. */
#define FIRST_DEFINED_ID 100000

/* Any function of the kernel itself tells where that lay. */
static void place_kernel_by_symbol(struct ftrace_recording *recording, const struct record *r)
{
	struct recorded_kernel *place = &recording->place;
	struct str type = record_str(r, KALLSYMS_TYPE), name = record_str(r, KALLSYMS_SYM);
	uint64_t address = record_number(r, KALLSYMS_ADDR, 0);

	if (place->is_mapped || record_has(r, KALLSYMS_MODULE) || name.len > NAME_LIMIT_BYTES)
		return;
	if (!place->reference_address && address && str_is(type, "T"))
		*place = (struct recorded_kernel){ .map = { address, UINT64_MAX },
						   .reference = arena_copy(&recording->catalog.arena, name),
						   .reference_address = address };
	if (str_is(name, "_etext"))
		place->map.end = address;
}

static void place_kernel_by_map(struct ftrace_recording *recording, const struct record *r)
{
	struct str path = record_str(r, MMAP_PATH);
	struct extent map = extent_of(record_number(r, MMAP_ADDR, 0), record_number(r, MMAP_LEN, 0));
	struct build_id id = build_id_of(record_str(r, MMAP_BUILD_ID));

	if (!str_starts(path, KERNEL_NAME))
		recorded_kernel_note_module(&recording->place, map);
	else if (!recording->place.is_mapped)
		recorded_kernel_note_map(&recording->place, arena_copy(&recording->catalog.arena, path), map,
					 record_number(r, MMAP_PGOFF, 0), &id);
}

/* The sink comes first, as the events that it holds back may need what the catalog is about to forget. */
static void pass_on(struct ftrace_recording *recording, const struct record *r)
{
	sink_put(&recording->sink->records, r);
	catalog_note(&recording->catalog, r);
}

static void take_metadata(void *context, const struct record *r)
{
	struct ftrace_recording *recording = context;
	enum perf_kind kind = perf_kind_of(r);

	if (kind == KIND_KALLSYMS && recording->only_places_kernel) {
		place_kernel_by_symbol(recording, r);
		return;
	}
	if ((kind == KIND_MMAP || kind == KIND_MMAP2) && record_number(r, MMAP_MODE, MODE_USER) == MODE_KERNEL)
		place_kernel_by_map(recording, r);
	pass_on(recording, r);
}

/* It goes by as a record, so that the lines can do without the BTF. */
static void seek_enumerator(void *context, struct str name)
{
	struct ftrace_recording *recording = context;
	struct record r;
	uint64_t value;

	if (!btf_set_find_enumerator(catalog_btf(&recording->catalog), name, &value))
		return;
	record_start(&r, &ftrace_sideband_kinds[KIND_CONSTANT]);
	record_set_str(&r, CONSTANT_NAME, name);
	record_set(&r, CONSTANT_VALUE, value);
	pass_on(recording, &r);
}

void recording_init(struct ftrace_recording *recording, const struct event_sink *sink, struct diag *diag)
{
	*recording =
		(struct ftrace_recording){ .sink = sink, .metadata = { .take = take_metadata, .context = recording } };
	catalog_init(&recording->catalog, diag);
	recording->catalog.kernel.seek_enumerator = seek_enumerator;
	recording->catalog.kernel.context = recording;
}

void recording_describe(struct ftrace_recording *recording, enum style style, uint64_t cpus)
{
	struct kernel_version *version = &recording->catalog.kernel.version;
	struct record r;

	record_start(&r, &ftrace_sideband_kinds[KIND_TRACE]);
	record_set(&r, TRACE_STYLE, style);
	if (cpus)
		record_set(&r, TRACE_CPUS, cpus);
	version_note_release(version, recording->release);
	if (version_needs_release(version))
		record_set_str(&r, TRACE_RELEASE, recording->release);
	if (recording->arch.len)
		record_set_str(&r, TRACE_ARCH, recording->arch);
	if (recording->awaits_graph)
		record_set_str(&r, TRACE_TRACER, str_of(GRAPH_TRACER));
	pass_on(recording, &r);
}

void recording_offer_symbols(struct ftrace_recording *recording, void (*load)(void *context), void *context)
{
	struct traced_symbols *symbols = &recording->catalog.kernel.symbols;

	if (recording->catalog.keeps_symbols) {
		recording->load_own_symbols = load;
		recording->own_symbols_context = context;
	} else if (recording->loads_symbols_at_once) {
		load(context);
	} else {
		symbols->load = load;
		symbols->context = context;
	}
}

void recording_end_metadata(struct ftrace_recording *recording)
{
	if (recording->loads_symbols_at_once)
		traced_kernel_load_symbols(&recording->catalog.kernel);
}

uint64_t recording_new_id(struct ftrace_recording *recording)
{
	while (catalog_type(&recording->catalog, FIRST_DEFINED_ID + recording->defined_count))
		recording->defined_count++;
	return FIRST_DEFINED_ID + recording->defined_count;
}

struct event_type *recording_add_type(struct ftrace_recording *recording, uint64_t id, struct str system,
				      struct str name, struct str text)
{
	struct record r;

	record_start(&r, &perf_kinds[KIND_FORMAT]);
	record_set(&r, FORMAT_ID, id);
	record_set_str(&r, FORMAT_SYSTEM, system);
	record_set_str(&r, FORMAT_EVENT, name);
	record_set_str(&r, FORMAT_DESCRIPTION, text);
	sink_put(&recording->sink->records, &r);
	return catalog_add(&recording->catalog, id, system, name, text);
}

struct event_type *recording_define(struct ftrace_recording *recording, const struct event_definition *definition)
{
	uint64_t id = recording_new_id(recording);
	struct buffer text = { 0 };
	struct event_type *type;

	definition_describe(definition, id, &text);
	type = recording_add_type(recording, id, definition->system, definition->name, buffer_str(&text));
	free(text.data);
	return type;
}

enum demand recording_ask_sink(struct ftrace_recording *recording, struct event_type *type)
{
	recording_end_metadata(recording);
	recording->has_events = true;
	type->demand = recording->sink->demand(recording->sink->context, type);
	if (type->demand == DEMAND_FIELDS)
		catalog_prepare(&recording->catalog, type);
	return type->demand;
}

void recording_put_unusual(struct ftrace_recording *recording, struct ftrace_event event)
{
	struct catalog *catalog = &recording->catalog;

	if (catalog->relocations.count)
		catalog->kernel.relocations = table_get(&catalog->relocations, hash_bytes(event.instance));
	if (event.type->traits & TRAIT_ARGUMENT_WORDS && event.type->demand == DEMAND_FIELDS)
		arguments_name(recording, &event);
	recording->sink->take_event(recording->sink->context, &event);
}
