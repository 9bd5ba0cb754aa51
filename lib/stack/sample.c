#include "stack/sample.h"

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
};

static const struct sample_fields *fields_of(const struct record *r)
{
	const struct sample_fields *fields = sample_kinds;

	while (fields->kind != r->kind)
		fields++;
	return fields;
}

struct sample sample_read(struct sample_reader *reader, const struct record *r)
{
	const struct sample_fields *fields = fields_of(r);
	uint64_t mode = record_number(r, fields->mode, MODE_UNKNOWN), attr = record_number(r, fields->attr, NO_ATTR);
	struct span comm = record_span(r, fields->comm);

	if (!reader->last_comm || !span_equal(reader->last_comm->text, comm))
		reader->last_comm = locations_name(reader->locations, comm);
	return (struct sample){
		.time = r->time,
		.period = record_number(r, fields->period, 1),
		.cpu = r->cpu,
		.pid = r->pid,
		.tid = r->tid,
		.event = events_find(&reader->events, record_span(r, fields->event), attr),
		.comm = reader->last_comm,
		.mode = mode < MODE_COUNT ? (enum mode)mode : MODE_UNKNOWN,
		.has_ip = record_has(r, fields->ip),
		.ip = record_number(r, fields->ip, 0),
	};
}

struct span sample_comm(const struct sample *sample, char *room)
{
	if (sample->comm)
		return sample->comm->text;
	return span_between(room, put_signed(PUT_LITERAL(room, ":"), sample->tid));
}
