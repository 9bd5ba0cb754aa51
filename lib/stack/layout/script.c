#include "stack/layout/script.h"

#define COMM_WIDTH 16
#define EVENT_WIDTH_MAX 256

static char *put_aligned(char *to, struct str text, size_t width)
{
	return escape(put_shortfall(to, text.len, width), text, ESCAPE_PROSE);
}

static void write_heading(const struct script *script, const struct sample *sample)
{
	char unnamed[2 * PUT_MAX];
	struct str comm = sample_comm(sample, unnamed);
	struct str event = sample->event->name.len ? sample->event->name : str_of("unknown");
	struct cell cell = tuple_cell(sample->values, sample_keys_find(script->keys, str_of(TEXT_KEY)));
	struct str fields = cell.field && cell.field->type >= TYPE_TEXT ? value_str(&cell.value) : str_of("");
	char *to = output_room(script->out,
			       8 * PUT_MAX + EVENT_WIDTH_MAX + ESCAPED_MAX(comm.len + event.len + fields.len));

	to = PUT_LITERAL(put_aligned(to, comm, sample->has_chain ? 0 : COMM_WIDTH), " ");
	to = sample->tid < 0 ? PUT_LITERAL(to, "   -1") : put_right_aligned(to, (uint64_t)sample->tid, 5, ' ');
	if (sample->cpu >= 0)
		to = PUT_LITERAL(put_right_aligned(PUT_LITERAL(to, " ["), (uint64_t)sample->cpu, 3, '0'), "]");
	if (sample->time != NO_TIME) {
		to = PUT_LITERAL(put_right_aligned(PUT_LITERAL(to, " "), sample->time / NS_PER_SECOND, 5, ' '), ".");
		to = PUT_LITERAL(put_digits(to, (uint32_t)(sample->time % NS_PER_SECOND / 1000), 6), ":");
	}
	/* perf leaves out a tracepoint's period. A text that has one all the same keeps it. */
	if (!sample->event->is_tracepoint || (!sample->event->is_declared && sample->period != 1))
		to = put_right_aligned(PUT_LITERAL(to, " "), sample->period, 10, ' ');
	to = put_aligned(PUT_LITERAL(to, " "), event, size_min(script->events->longest_name, EVENT_WIDTH_MAX));
	to = escape(PUT_LITERAL(to, ": "), fields, ESCAPE_PROSE);
	output_commit(script->out, sample->has_chain ? PUT_LITERAL(to, "\n") : to);
}

/* As in perf, an inlined function says so in place of its object, or after its line. */
static void write_frame(const struct script *script, char indent, uint64_t address, const struct frame *frame)
{
	const struct location *location = frame->location;
	struct str sym = location->sym ? location->sym->text : str_of("[unknown]");
	struct str dso = location->dso ? location->dso->text : str_of("[unknown]");
	struct str file = script->shows_source_lines && location->file ? base_name(location->file->text) : str_of("");
	char *to = output_room(script->out, 6 * PUT_MAX + ESCAPED_MAX(sym.len + dso.len + file.len));

	*to++ = indent;
	to = put_bare_hex(put_shortfall(to, hex_width(address), 16), address);
	to = escape(PUT_LITERAL(to, " "), sym, ESCAPE_PROSE);
	if (location->sym)
		to = put_hex(PUT_LITERAL(to, "+"), frame->off);
	if (!location->inline_depth)
		to = PUT_LITERAL(escape(PUT_LITERAL(to, " ("), dso, ESCAPE_PROSE), ")");
	if (file.len)
		to = put_unsigned(PUT_LITERAL(escape(PUT_LITERAL(to, "\n  "), file, ESCAPE_PROSE), ":"),
				  location->line);
	output_commit(script->out, location->inline_depth ? PUT_LITERAL(to, " (inlined)\n") : PUT_LITERAL(to, "\n"));
}

void script_write(void *context, const struct stack *stack)
{
	const struct script *script = context;
	struct sample sample = *stack->sample;

	/* The inlined functions of a lone address need the lines of a chain. */
	sample.has_chain |= stack->count > 1;
	write_heading(script, &sample);
	if (!sample.has_chain && stack->count && !sample.event->is_tracepoint) {
		write_frame(script, ' ', stack->frames->ip, stack->frames);
		return;
	}
	for (size_t i = 0; sample.has_chain && i < stack->count; i++)
		write_frame(script, '\t', frame_address(&stack->frames[i]), &stack->frames[i]);
	output_bytes(script->out, "\n", 1);
}
