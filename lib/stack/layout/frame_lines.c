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

/* False if the runs cannot say all of the location, which is that of the record. */
static inline bool find_runs(struct recent_texts *recent, const struct location *location, const struct record *r,
			     struct frame_preformatted *runs)
{
	struct location_text *text = &recent->locations[location->number % RECENT_LOCATIONS];

	if (UNLIKELY(text->location != location)) {
		text->location = location;
		text->fits = preformat(&text->symbol, r, FRAME_MODE, FRAME_OFF) &&
			     preformat(&text->dso, r, FRAME_DSO, FRAME_COMM);
	}
	*runs = (struct frame_preformatted){ &text->symbol, &text->dso, &recent->task };
	return text->fits;
}

/* A transform may have dropped the real function of an inlined one. */
static inline bool is_last_of_its_address(const struct stack *stack, size_t i)
{
	const struct frame *frame = &stack->frames[i];

	return !frame->location->inline_depth || i + 1 == stack->count || frame[1].ip != frame->ip ||
	       frame[1].location->inline_depth >= frame->location->inline_depth;
}

static void write_frames(struct frame_lines *lines, const struct stack *stack)
{
	struct frame_preformatted runs;
	struct frame_record line;
	struct record *r = &line.record;
	uint64_t shared;
	bool has_texts;

	frame_record_start(&line, stack->sample, lines->keys);
	shared = r->present;
	has_texts = has_task_text(lines, stack->sample, r);
	if (stack->count && stack->self != stack->frames)
		frame_set_fields(r, &self_fields, stack->self);
	for (size_t i = 0; i < stack->count; i++, r->present = shared) {
		const struct frame *frame = &stack->frames[i];

		frame_set_own(r, stack, frame, lines->shows_vaddr);
		if (UNLIKELY(stack->sample->is_cut) && i + 1 == stack->count)
			record_set(r, FRAME_CUT, 1);
		r->preformatted = has_texts && !(r->present >> FRAME_SELF_IP) &&
						  find_runs(lines->recent, frame->location, r, &runs)
					  ? &runs
					  : NULL;
		writer_put(lines->writer, r);
		r->values[FRAME_DEPTH].number += is_last_of_its_address(stack, i);
	}
}

static void copy_line(const struct frame_lines *lines, struct record r, const struct sample *sample)
{
	/* The period may have become the time off the CPU. */
	if (sample->period != record_number(&r, FRAME_PERIOD, 1))
		record_set(&r, FRAME_PERIOD, sample->period);
	frame_lines_copy(lines, &r);
}

/* Each frame that is left keeps its line, with the keys that only the line knows. */
static void copy_shaped_lines(const struct frame_lines *lines, const struct stack *stack)
{
	const uint64_t of_self = (BIT(FRAME_INLINE) - BIT(FRAME_SELF_IP)) | BIT(FRAME_SELF_FILE) |
				 BIT(FRAME_SELF_LINE) | BIT(FRAME_SELF_DEFINED_AT);

	for (size_t i = 0, depth = 0; i < stack->count; depth += is_last_of_its_address(stack, i++)) {
		struct record r = *held_at(stack->sample->lines, stack->frames[i].line);

		r.present &= ~(of_self | BIT(FRAME_CUT));
		record_set(&r, FRAME_DEPTH, depth);
		if (!i && stack->self != stack->frames)
			frame_set_fields(&r, &self_fields, stack->self);
		if (stack->sample->is_cut && i + 1 == stack->count)
			record_set(&r, FRAME_CUT, 1);
		copy_line(lines, r, stack->sample);
	}
}

static void take_stack(void *context, const struct stack *stack)
{
	struct frame_lines *lines = context;

	if (!stack->sample->lines)
		write_frames(lines, stack);
	else if (stack->sample->is_shaped)
		copy_shaped_lines(lines, stack);
	else
		for (size_t i = 0; i < stack->sample->lines->count; i++)
			copy_line(lines, *held_at(stack->sample->lines, i), stack->sample);
}

static void finish(void *lines)
{
	free(((struct frame_lines *)lines)->recent);
}

struct stack_sink frame_lines_start(struct frame_lines *lines)
{
	return (struct stack_sink){ .take = take_stack, .context = lines, .finish = finish };
}

void frame_lines_copy(const struct frame_lines *lines, const struct record *line)
{
	struct record demangled;

	if (lines->locations->demangles && (demangle_may_change(record_str(line, FRAME_SYM), lines->locations->form) ||
					    record_has(line, FRAME_SELF_SYM))) {
		demangled = *line;
		demangled.preformatted = NULL;
		record_set_name(&demangled, FRAME_SYM, locations_symbol(lines->locations, record_str(line, FRAME_SYM)));
		record_set_name(&demangled, FRAME_SELF_SYM,
				locations_symbol(lines->locations, record_str(line, FRAME_SELF_SYM)));
		line = &demangled;
	}
	writer_put(lines->writer, line);
}
