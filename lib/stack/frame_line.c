#include "stack/frame_line.h"

/* A line can hold two frames: its own, and the sample's address. */
struct frame_fields {
	unsigned ip, mode, sym, off, dso, file_off;
};

static const struct frame_fields own_fields = { FRAME_IP, FRAME_MODE, FRAME_SYM, FRAME_OFF, FRAME_DSO, FRAME_FILE_OFF };
static const struct frame_fields self_fields = { FRAME_SELF_IP,	 FRAME_SELF_MODE, FRAME_SELF_SYM,
						 FRAME_SELF_OFF, FRAME_SELF_DSO,  FRAME_SELF_FILE_OFF };

bool frame_lines_show_symbols(struct writer *writer)
{
	/* A kernel address outside the maps is given its object by its symbol. */
	return writer_wants(writer, &stack_kinds[KIND_FRAME]) &
	       (BIT(FRAME_SYM) | BIT(FRAME_OFF) | BIT(FRAME_DSO) | BIT(FRAME_SELF_SYM) | BIT(FRAME_SELF_OFF) |
		BIT(FRAME_SELF_DSO));
}

ALWAYS_INLINE void set_frame(struct record *r, const struct frame_fields *fields, const struct frame *frame)
{
	const struct location *location = frame->location;

	record_set(r, fields->ip, frame->ip);
	record_set(r, fields->mode, location->mode);
	if (location->sym) {
		record_set_span(r, fields->sym, location->sym->text);
		record_set(r, fields->off, frame->off);
	}
	if (location->dso)
		record_set_span(r, fields->dso, location->dso->text);
	if (frame->file_off != NO_FILE_OFFSET)
		record_set(r, fields->file_off, frame->file_off);
}

void frame_lines_write(void *writer, const struct stack *stack)
{
	const struct sample *sample = stack->sample;
	struct record r;
	uint64_t shared;

	record_start(&r, &stack_kinds[KIND_FRAME]);
	r.time = sample->time;
	r.cpu = sample->cpu;
	r.pid = sample->pid;
	r.tid = sample->tid;
	record_set(&r, FRAME_SAMPLE, sample->number);
	record_set(&r, FRAME_PERIOD, sample->period);
	if (sample->comm)
		record_set_span(&r, FRAME_COMM, sample->comm->text);
	if (sample->event->name.len)
		record_set_span(&r, FRAME_EVENT, sample->event->name);
	if (sample->event->attr != NO_ATTR)
		record_set(&r, FRAME_ATTR, sample->event->attr);
	shared = r.present;
	if (stack->count && stack->self != stack->frames)
		set_frame(&r, &self_fields, stack->self);
	for (size_t depth = 0; depth < stack->count; depth++, r.present = shared) {
		const struct frame *frame = &stack->frames[depth];

		record_set(&r, FRAME_DEPTH, depth);
		if (frame->context)
			record_set(&r, FRAME_CONTEXT, frame->context);
		if (frame->location->mode != MODE_UNKNOWN)
			record_set(&r, FRAME_LEVEL, frame->location->mode);
		set_frame(&r, &own_fields, frame);
		writer_put(writer, &r);
	}
}

static struct frame read_frame(struct locations *locations, const struct record *r, const struct frame_fields *fields)
{
	uint64_t mode = record_number(r, fields->mode, record_number(r, FRAME_LEVEL, MODE_UNKNOWN));
	struct location location = { .dso = locations_name(locations, record_span(r, fields->dso)),
				     .sym = locations_name(locations, record_span(r, fields->sym)),
				     .mode = mode < MODE_COUNT ? (enum mode)mode : MODE_UNKNOWN };

	return (struct frame){
		.ip = record_number(r, fields->ip, 0),
		.off = record_number(r, fields->off, 0),
		.file_off = record_number(r, fields->file_off, NO_FILE_OFFSET),
		.vaddr = NO_FILE_OFFSET,
		.location = locations_intern(locations, location),
	};
}

struct frame frame_of_line(struct locations *locations, const struct record *line)
{
	return read_frame(locations, line, &own_fields);
}

struct frame self_of_line(struct locations *locations, const struct record *line)
{
	return read_frame(locations, line, &self_fields);
}
