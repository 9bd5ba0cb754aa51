#include "stack/sample.h"

#include "records/event_kinds.h"
#include "records/spe_kinds.h"
#include "stack/kinds.h"

#define NO_FIELD (FIELDS_MAX - 1) /* no kind that is read here has that many */

/* Where each kind keeps what all samples have. */
static const struct sample_fields {
	const struct kind *kind;
	unsigned event, attr, comm, mode, ip, period;
} sample_kinds[] = {
	{ &perf_kinds[KIND_SAMPLE], SAMPLE_EVENT, SAMPLE_ATTR, SAMPLE_COMM, SAMPLE_MODE, SAMPLE_IP, SAMPLE_PERIOD },
	{ &spe_kinds[KIND_SPE], SPE_EVENT, NO_FIELD, SPE_COMM, SPE_MODE, SPE_PC, SPE_PERIOD },
	{ &stack_kinds[KIND_FRAME], FRAME_EVENT, FRAME_ATTR, FRAME_COMM, FRAME_MODE, FRAME_IP, FRAME_PERIOD },
	{ &ftrace_kinds[KIND_EVENT], EVENT_EVENT, NO_FIELD, EVENT_COMM, NO_FIELD, NO_FIELD, NO_FIELD },
	{ &ftrace_kinds[KIND_SPAN], NO_FIELD, NO_FIELD, SPAN_COMM, NO_FIELD, NO_FIELD, SPAN_DURATION },
};

static const struct sample_fields *fields_of(const struct kind *kind)
{
	for (size_t i = 0; i < COUNT_OF(sample_kinds); i++)
		if (sample_kinds[i].kind == kind)
			return &sample_kinds[i];
	return NULL;
}

void weight_choose(struct sample_request *request, const char *name, struct key_set *keys)
{
	static const struct str words[] = { [WEIGHT_PERIOD] = WORD("period"),
					    [WEIGHT_COUNT] = WORD("count"),
					    [WEIGHT_KEY] = WORD("period"),
					    [WEIGHT_OFF_CPU] = WORD("off-cpu") };
	struct key_scope *scope = key_set_new_scope(keys, "--weight", KEY_WEIGHED);
	struct wanted_key *wanted;

	for (request->weight = 0; request->weight < COUNT_OF(words); request->weight++)
		if (str_is(words[request->weight], name))
			return;
	scope->names = words;
	scope->name_count = COUNT_OF(words);
	for (const struct kind *const *kind = sample_key_kinds; *kind; kind++)
		key_scope_add(scope, *kind, true);
	wanted = key_set_add_numeric(keys, scope, str_of(name));
	/* The samples that lack it get a warning of their own. */
	wanted->standing = wanted->standing == KEY_IS_GUESSED ? KEY_IS_GUESSED : KEY_IS_KNOWN;
	request->weight = WEIGHT_KEY;
	request->weight_key = sample_key_of(wanted);
}

bool is_sample_kind(const struct kind *kind)
{
	return fields_of(kind);
}

static struct str type_of_span(const struct record *r)
{
	uint64_t type = record_number(r, SPAN_TYPE, SPAN_TYPE_COUNT);

	return type < SPAN_TYPE_COUNT ? word_str(&span_type_words[type]) : str_of("");
}

ALWAYS_INLINE struct sample read_fields(struct sample_reader *reader, const struct record *r,
					const struct sample_fields *fields)
{
	uint64_t mode = record_number(r, fields->mode, MODE_UNKNOWN), attr = record_number(r, fields->attr, NO_ATTR);
	struct str comm = record_str(r, fields->comm);

	if (!reader->last_comm || !str_equal_short(reader->last_comm->text, comm))
		reader->last_comm = locations_name(reader->locations, comm);
	/* Every member is named, or the compiler clears them all first with an instruction that is slow to start. */
	return (struct sample){
		.number = 0,
		.weight = 0,
		.values = { NULL, 0 },
		.lines = NULL,
		.link = 0,
		.repeats = 0,
		.is_cut = false,
		.is_shaped = false,
		.process = NULL,
		.has_chain = false,
		.has_only_names = false,
		.is_folded = false,
		.time = r->time,
		.period = record_number(r, fields->period, 1),
		.cpu = r->cpu,
		.pid = r->pid,
		.tid = r->tid,
		.event = events_find(reader->events,
				     fields->event == NO_FIELD ? type_of_span(r) : record_str(r, fields->event), attr),
		.comm = reader->last_comm,
		.mode = mode < MODE_COUNT ? (enum mode)mode : MODE_UNKNOWN,
		.has_ip = record_has(r, fields->ip),
		.ip = record_number(r, fields->ip, 0),
	};
}

struct sample sample_read(struct sample_reader *reader, const struct record *r)
{
	return r->kind == sample_kinds[0].kind	 ? read_fields(reader, r, &sample_kinds[0])
	       : r->kind == sample_kinds[1].kind ? read_fields(reader, r, &sample_kinds[1])
						 : read_fields(reader, r, fields_of(r->kind));
}

bool sample_weigh_by_keys(struct sample_reader *reader, struct sample *sample, const struct record *r,
			  struct buffer *text)
{
	struct sample_request *request = reader->request;
	struct cell weight;

	reader->keys.sample = sample;
	if (request->weight == WEIGHT_OFF_CPU && sample->event->is_switch)
		sample->period = reader->time_off_cpu;
	sample->weight = request->weight == WEIGHT_COUNT ? 1 : sample->period;
	if (request->weight == WEIGHT_KEY && !(sample_key_read(&request->weight_key, &reader->keys, r, &weight) &&
					       cell_as_count(weight, &sample->weight))) {
		reader->unweighed_count++;
		return false;
	}
	if (request->keys.count)
		sample->values = sample_keys_read(&request->keys, &reader->keys, r, text);
	return sample->event->has_samples = true;
}

struct str sample_comm(const struct sample *sample, char *room)
{
	if (sample->comm)
		return sample->comm->text;
	return str_between(room, put_signed(PUT_LITERAL(room, ":"), sample->tid));
}
