#include "stack/layout/frame_lines.h"

#define RECENT_LOCATIONS 1024

/* Most of a line is the names of its location and its task, which come again and again. */
struct recent_texts {
	const struct interned *comm;
	const char *event;
	bool task_fits;
	struct preformatted task;
	struct location_text {
		const struct location *location;
		bool fits;
		struct preformatted symbol, dso;
	} locations[RECENT_LOCATIONS];
};

ALWAYS_INLINE void set_address(struct record *r, const struct frame_fields *fields, const struct frame *frame)
{
	record_set(r, fields->ip, frame->ip);
	if (frame->location->sym)
		record_set(r, fields->off, frame->off);
	if (frame->file_off != NO_FILE_OFFSET)
		record_set(r, fields->file_off, frame->file_off);
}

ALWAYS_INLINE void set_location(struct record *r, const struct frame_fields *fields, const struct location *location)
{
	record_set(r, fields->mode, location->mode);
	if (location->sym)
		record_set_str(r, fields->sym, location->sym->text);
	if (location->dso)
		record_set_str(r, fields->dso, location->dso->text);
	if (location->file)
		record_set_str(r, fields->file, location->file->text);
	if (location->line)
		record_set(r, fields->line, location->line);
	if (location->defined_at)
		record_set_str(r, fields->defined_at, location->defined_at->text);
}

/* Begins the record of the first frame. Returns the fields that the later frames have too. */
static uint64_t start_lines(struct record *r, const struct stack *stack, const struct sample_keys *keys,
			    struct extra *extras)
{
	const struct sample *sample = stack->sample;
	uint64_t shared;

	record_start(r, &stack_kinds[KIND_FRAME]);
	r->time = sample->time;
	r->cpu = sample->cpu;
	r->pid = sample->pid;
	r->tid = sample->tid;
	record_set(r, FRAME_SAMPLE, sample->number);
	record_set(r, FRAME_PERIOD, sample->period);
	if (sample->comm)
		record_set_str(r, FRAME_COMM, sample->comm->text);
	if (sample->event->name.len)
		record_set_str(r, FRAME_EVENT, sample->event->name);
	if (sample->event->attr != NO_ATTR)
		record_set(r, FRAME_ATTR, sample->event->attr);
	sample_keys_attach(keys, sample->values, r, extras);
	record_set(r, FRAME_DEPTH, 0);
	shared = r->present;
	if (stack->count && stack->self != stack->frames) {
		set_address(r, &self_fields, stack->self);
		set_location(r, &self_fields, stack->self->location);
	}
	return shared;
}

ALWAYS_INLINE void set_own_address(struct record *r, const struct stack *stack, size_t index, bool shows_vaddr)
{
	const struct frame *frame = &stack->frames[index];

	r->values[FRAME_DEPTH].number += index && !frame[-1].location->inline_depth;
	if (frame->context)
		record_set(r, FRAME_CONTEXT, frame->context);
	set_address(r, &own_fields, frame);
	if (shows_vaddr && frame->vaddr != NO_FILE_OFFSET)
		record_set(r, FRAME_VADDR, frame->vaddr);
	if (UNLIKELY(stack->sample->is_cut) && index + 1 == stack->count)
		record_set(r, FRAME_CUT, 1);
	if (stack->sample->has_only_names)
		r->present &= ~(BIT(FRAME_IP) | BIT(FRAME_OFF));
}

ALWAYS_INLINE void set_own_location(struct record *r, const struct location *location)
{
	set_location(r, &own_fields, location);
	if (location->mode != MODE_UNKNOWN)
		record_set(r, FRAME_LEVEL, location->mode);
	if (location->inline_depth)
		record_set(r, FRAME_INLINE, location->inline_depth);
	if (UNLIKELY(location->is_jit) && !(location->dso && is_jit_object_name(location->dso->text)))
		record_set(r, FRAME_JIT, 1);
	if (location->build_id)
		record_set_str(r, FRAME_BUILD_ID, location->build_id->text);
}

bool frame_lines_match(struct where *where, const struct sample_keys *keys, const struct stack *stack)
{
	struct extra extras[SAMPLE_KEYS_MAX];
	struct record r;
	uint64_t shared = start_lines(&r, stack, keys, extras);

	for (size_t i = 0; i < stack->count; i++, r.present = shared) {
		set_own_address(&r, stack, i, true);
		set_own_location(&r, stack->frames[i].location);
		if (where_holds(where, &r, NULL))
			return true;
	}
	r.present &= ~BIT(FRAME_DEPTH);
	return !stack->count && where_holds(where, &r, NULL);
}

static bool has_task_text(struct frame_lines *lines, const struct sample *sample, const struct record *r)
{
	struct recent_texts *recent;

	if (!writer_writes_lines(lines->writer))
		return false;
	recent = lines->recent = lines->recent ? lines->recent : mem_zeroed(1, sizeof *recent);
	if (!recent->task_fits || recent->comm != sample->comm || recent->event != sample->event->name.data) {
		recent->comm = sample->comm;
		recent->event = sample->event->name.data;
		recent->task_fits = preformat(&recent->task, r, FRAME_COMM, FRAME_PERIOD);
	}
	return recent->task_fits;
}

NEVER_INLINE void make_location_text(struct location_text *text, const struct location *location)
{
	struct record r;

	record_start(&r, &stack_kinds[KIND_FRAME]);
	set_own_location(&r, location);
	text->location = location;
	text->fits = !(r.present >> FRAME_SELF_IP) && preformat(&text->symbol, &r, FRAME_MODE, FRAME_OFF) &&
		     preformat(&text->dso, &r, FRAME_DSO, FRAME_COMM);
}

/* False if the runs cannot say all of the location. */
ALWAYS_INLINE bool find_runs(struct recent_texts *recent, const struct location *location,
			     struct frame_preformatted *runs)
{
	struct location_text *text = &recent->locations[location->number % RECENT_LOCATIONS];

	if (UNLIKELY(text->location != location))
		make_location_text(text, location);
	*runs = (struct frame_preformatted){ &text->symbol, &text->dso, &recent->task };
	return text->fits;
}

void frame_lines_write(void *context, const struct stack *stack)
{
	struct frame_lines *lines = context;
	struct frame_preformatted runs;
	struct extra extras[SAMPLE_KEYS_MAX];
	struct record r;
	uint64_t shared = start_lines(&r, stack, lines->keys, extras);
	bool has_texts = !stack->sample->lines && has_task_text(lines, stack->sample, &r);

	for (size_t i = 0; !stack->sample->lines && i < stack->count; i++, r.present = shared) {
		const struct location *location = stack->frames[i].location;

		set_own_address(&r, stack, i, lines->shows_vaddr);
		r.preformatted = has_texts && !(r.present >> FRAME_SELF_IP) && find_runs(lines->recent, location, &runs)
					 ? &runs
					 : NULL;
		if (!r.preformatted)
			set_own_location(&r, location);
		writer_put(lines->writer, &r);
	}
	for (const struct held *held = stack->sample->lines; held; held = held->next) {
		r = held->record;
		/* It may have become the time off the CPU. */
		if (stack->sample->period != record_number(&r, FRAME_PERIOD, 1))
			record_set(&r, FRAME_PERIOD, stack->sample->period);
		frame_lines_copy(lines, &r);
	}
}

static void demangle_field(struct locations *locations, struct record *r, unsigned field)
{
	const struct interned *sym = locations_symbol(locations, record_str(r, field));

	if (sym)
		record_set_str(r, field, sym->text);
}

void frame_lines_copy(const struct frame_lines *lines, const struct record *line)
{
	struct record demangled;

	if (lines->locations->demangles && (demangle_may_change(record_str(line, FRAME_SYM), lines->locations->form) ||
					    record_has(line, FRAME_SELF_SYM))) {
		demangled = *line;
		demangle_field(lines->locations, &demangled, FRAME_SYM);
		demangle_field(lines->locations, &demangled, FRAME_SELF_SYM);
		line = &demangled;
	}
	writer_put(lines->writer, line);
}
