#include "stack/layout/frame_lines.h"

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
	if (location->file)
		record_set_span(r, fields->file, location->file->text);
	if (location->line)
		record_set(r, fields->line, location->line);
}

static void set_sample(struct record *r, const struct sample *sample)
{
	record_start(r, &stack_kinds[KIND_FRAME]);
	r->time = sample->time;
	r->cpu = sample->cpu;
	r->pid = sample->pid;
	r->tid = sample->tid;
	record_set(r, FRAME_SAMPLE, sample->number);
	record_set(r, FRAME_PERIOD, sample->period);
	if (sample->comm)
		record_set_span(r, FRAME_COMM, sample->comm->text);
	if (sample->event->name.len)
		record_set_span(r, FRAME_EVENT, sample->event->name);
	if (sample->event->attr != NO_ATTR)
		record_set(r, FRAME_ATTR, sample->event->attr);
}

void frame_lines_write(void *context, const struct stack *stack)
{
	const struct frame_lines *lines = context;
	uint64_t shared, known = stack->sample->has_only_names ? ~(BIT(FRAME_IP) | BIT(FRAME_OFF)) : UINT64_MAX;
	struct extra extras[SAMPLE_KEYS_MAX];
	struct record r;

	set_sample(&r, stack->sample);
	sample_keys_attach(lines->keys, stack->sample->values, &r, extras);
	shared = r.present;
	if (stack->count && stack->self != stack->frames)
		set_frame(&r, &self_fields, stack->self);
	for (size_t i = 0, depth = 0; i < stack->count; i++, r.present = shared) {
		const struct frame *frame = &stack->frames[i];
		const struct location *location = frame->location;

		record_set(&r, FRAME_DEPTH, depth);
		if (frame->context)
			record_set(&r, FRAME_CONTEXT, frame->context);
		if (location->mode != MODE_UNKNOWN)
			record_set(&r, FRAME_LEVEL, location->mode);
		set_frame(&r, &own_fields, frame);
		if (location->inline_depth)
			record_set(&r, FRAME_INLINE, location->inline_depth);
		else
			depth++;
		if (lines->shows_vaddr && frame->vaddr != NO_FILE_OFFSET)
			record_set(&r, FRAME_VADDR, frame->vaddr);
		if (location->build_id)
			record_set_span(&r, FRAME_BUILD_ID, location->build_id->text);
		r.present &= known;
		writer_put(lines->writer, &r);
	}
}

static void demangle_field(struct locations *locations, struct record *r, unsigned field)
{
	const struct interned *sym = locations_symbol(locations, record_span(r, field));

	if (sym)
		record_set_span(r, field, sym->text);
}

void frame_lines_copy(const struct frame_lines *lines, const struct record *line)
{
	struct record demangled;

	if (lines->locations->demangles) {
		demangled = *line;
		demangle_field(lines->locations, &demangled, FRAME_SYM);
		demangle_field(lines->locations, &demangled, FRAME_SELF_SYM);
		line = &demangled;
	}
	writer_put(lines->writer, line);
}
