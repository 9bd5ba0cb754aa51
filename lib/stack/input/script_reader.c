#include "base/parse.h"
#include "base/pasted.h"
#include "ftrace/text/types.h"
#include "perf/script_text.h"
#include "stack/input/text_readers.h"

#define PROOF_LINES 1024 /* which is past the deepest stack of a text that was cut at its start */
#define PROOF_BYTES (4 * MIB)
#define KNOWN_LINES_BYTES (4 * MIB)

/* Which fields the headings have. The fewer, the more must a frame look as perf writes it. */
enum script_form { FORM_NONE, FORM_BARE, FORM_UNTIMED, FORM_TIMED };

struct script_reader {
	struct stack_builder *builder;
	struct locations *locations;
	struct input *in;
	enum script_form form;
	struct strays strays;
	bool has_objects, has_untabbed_frames;
	uint64_t held_count; /* of the samples that wait as lines */
	bool is_in_preamble, is_in_tracing_data;
	struct intern known_lines; /* frames repeat, so each line's value is its frame */
	size_t known_bytes;

	/* The sample whose frames are being gathered. */
	bool is_open, is_passed_over, has_chain, has_inlines;
	struct buffer line;
	struct script_heading heading;
	ARRAY(struct frame) frames;
	struct buffer keys;
	struct extra arguments[PAIRS_MAX + 1]; /* and the whole text */
};

/* Logs and ftrace have times and colons too, but no frames, and no thread in a column of its own. */
static enum script_form form_ahead(struct input *in)
{
	enum script_form form = FORM_NONE, last = FORM_NONE;
	size_t at = 0, lines = 0;
	struct str line;

	while (lines < PROOF_LINES && input_peek_line(in, &at, PROOF_BYTES, &line)) {
		struct script_heading heading;
		struct script_frame frame;
		bool is_frame = script_line_is_frame(line);

		/* Another reader says what to do about lines that end in a bare CR. */
		if (memchr(line.data, '\r', str_trim(line).len))
			break;
		if (!is_frame && script_heading_parse(line, &heading)) {
			last = heading.time == NO_TIME ? FORM_UNTIMED : FORM_TIMED;
			if ((last == FORM_TIMED && heading.tid != NO_ID && heading.event.len) ||
			    (script_own_frame_parse(heading.rest, &frame) &&
			     (frame.has_object || heading.tid != NO_ID)))
				return last;
			continue;
		}
		if (last && (is_frame || (script_own_frame_parse(line, &frame) && frame.has_object)))
			return last;
		if (!form && str_starts(line, "@") && memchr(line.data, '[', line.len))
			break;
		form = is_frame ? FORM_BARE : form;
		last = FORM_NONE;
		lines += !str_starts(line, "#");
	}
	return form;
}

bool looks_like_script(struct input *in)
{
	return form_ahead(in);
}

/* The address cannot tell on a 32-bit machine, nor where perf gives an offset in vmlinux or in a module. */
static enum mode mode_of_frame(const struct script_frame *frame)
{
	struct str file = base_name(frame->dso);

	if (str_starts(file, "[guest.kernel"))
		return MODE_GUEST_KERNEL;
	if (str_starts(file, "[kernel.") || str_starts(file, "vmlinux") || str_ends(file, ".ko") ||
	    (file.len && memmem(file.data, file.len, ".ko.", strlen(".ko."))))
		return MODE_KERNEL;
	/* perf's unwinder ends some user stacks in an address of all ones. */
	return frame->address >> 63 && ~frame->address && !str_is(file, "[vsyscall]") ? MODE_KERNEL : MODE_USER;
}

static struct frame frame_of(struct script_reader *s, const struct script_frame *frame)
{
	struct location location = { .dso = locations_name(s->locations, frame->dso),
				     .sym = locations_symbol(s->locations, frame->sym),
				     .mode = mode_of_frame(frame),
				     .is_jit = is_jit_object_name(frame->dso),
				     .inline_depth = frame->is_inlined };
	struct frame named = frame_of_name(s->locations, &location);

	s->has_objects |= frame->has_object;
	named.ip = frame->address;
	named.off = frame->off;
	return named;
}

static const struct frame *remember(struct script_reader *s, struct str text, const struct script_frame *parsed)
{
	struct frame *frame;

	if (s->known_bytes > KNOWN_LINES_BYTES) {
		intern_free(&s->known_lines);
		s->known_lines = (struct intern){ 0 };
		s->known_bytes = 0;
	}
	s->known_bytes += text.len + sizeof(struct interned) + sizeof *frame;
	frame = intern_add(&s->known_lines, text)->value = arena_alloc(&s->known_lines.arena, sizeof *frame);
	*frame = frame_of(s, parsed);
	return frame;
}

/* Only a sample without a chain has its frame in the heading. In others, that would be a data address. */
static void take_own_frame(struct script_reader *s)
{
	struct str rest = s->heading.rest;
	const struct interned *known;
	struct script_frame frame;

	if (s->frames.count || !s->is_open || s->is_passed_over || !rest.len)
		return;
	known = intern_find(&s->known_lines, rest);
	if (known)
		*ARRAY_ADD(&s->frames) = *(const struct frame *)known->value;
	else if (script_own_frame_parse(rest, &frame) && (frame.has_object || !script_tracepoint(s->heading.event).len))
		*ARRAY_ADD(&s->frames) = *remember(s, rest, &frame);
}

/*
 * An inlined function has the object of the next frame, at the same address. Where there is none, it is the real one:
 * perf also marks a function whose symbol has another name than its debug information.
 */
static void nest_inlined(struct script_reader *s)
{
	for (size_t i = s->frames.count; i--;) {
		struct frame *frame = &s->frames.items[i];
		struct location location = *frame->location;

		if (!location.inline_depth)
			continue;
		location.inline_depth = 0;
		if (i + 1 < s->frames.count && frame[1].ip == frame->ip) {
			location.dso = frame[1].location->dso;
			location.mode = frame[1].location->mode;
			location.inline_depth = frame[1].location->inline_depth + 1;
		}
		frame->location = locations_intern(s->locations, &location);
	}
}

static void describe(struct script_reader *s, struct record *r)
{
	const struct script_heading *heading = &s->heading;
	struct pairs pairs;

	record_start(r, &stack_kinds[KIND_FRAME]);
	r->time = heading->time;
	r->cpu = heading->cpu;
	r->pid = heading->pid;
	r->tid = heading->tid;
	record_set(r, FRAME_PERIOD, heading->period);
	if (heading->comm.len)
		record_set_str(r, FRAME_COMM, heading->comm);
	if (heading->event.len)
		record_set_str(r, FRAME_EVENT, heading->event);
	if (s->frames.count)
		record_set(r, FRAME_MODE, s->frames.items->location->mode);
	if (!sample_request_has_keys(&s->builder->options->request) || !script_tracepoint(heading->event).len)
		return;
	text_pairs(script_tracepoint(heading->event), heading->rest, &pairs);
	r->extras = s->arguments;
	r->extra_count = (size_t)(pairs_as_arguments(&pairs, &s->keys, s->arguments) - s->arguments);
	s->arguments[r->extra_count++] = (struct extra){ .key = str_of(TEXT_KEY),
							 .type = TYPE_TEXT,
							 .value = value_of_bytes(str_trim(heading->rest)) };
}

/* The time off the CPU is known only later, and until then a sample waits as its lines. */
static void take_as_lines(struct script_reader *s, struct record *r, const struct stack *stack)
{
	uint64_t of_sample, depth = 0;

	record_set(r, FRAME_SAMPLE, ++s->held_count);
	of_sample = r->present;
	FOR_EACH (frame, stack->frames, stack->count) {
		r->present = of_sample;
		record_set(r, FRAME_DEPTH, depth);
		frame_set_own(r, stack, frame, false);
		stack_builder_take(s->builder, r);
		depth += !frame->location->inline_depth;
	}
	if (!stack->count)
		stack_builder_take(s->builder, r);
}

static void hand_on(struct script_reader *s)
{
	struct stack_builder *builder = s->builder;
	struct sample sample;
	struct stack stack = { &sample, s->frames.items, s->frames.count, s->frames.count ? s->frames.items : NULL };
	struct record r;

	describe(s, &r);
	sample = sample_read(&builder->samples, &r);
	sample.event->is_tracepoint |= r.extra_count && str_trim(s->heading.rest).len;
	sample.has_chain = s->has_chain;
	sample.is_folded = !sample.comm && sample.tid == NO_ID && sample.time == NO_TIME;
	sample.has_ip = stack.self;
	sample.ip = stack.self ? stack.self->ip : 0;
	builder->has_read_frames = true;
	if (UNLIKELY(builder->options->request.weight == WEIGHT_OFF_CPU))
		take_as_lines(s, &r, &stack);
	else if (admit(builder, &sample, &r, filter_keeps(builder->filter, &r)))
		put_stack(builder, &stack);
}

static void end_sample(struct script_reader *s)
{
	if (s->is_open && !s->is_passed_over) {
		take_own_frame(s);
		if (s->has_inlines)
			nest_inlined(s);
		hand_on(s);
	}
	s->is_open = s->is_passed_over = s->has_chain = s->has_inlines = s->is_in_tracing_data = false;
	s->frames.count = 0;
}

static void add_frame(struct script_reader *s, const struct frame *frame)
{
	if (UNLIKELY(!s->is_open) && s->form == FORM_BARE) {
		script_heading_parse_bare(str_of(""), &s->heading);
		s->is_open = true;
	}
	if (UNLIKELY(!s->is_open || s->frames.count == TEXT_FRAMES_LIMIT)) {
		diag_damage(s->in->diag, NO_OFFSET, "line %" PRIu64 ": a frame is left out, as it %s",
			    s->in->line_number,
			    s->is_open ? "is past the limit of " STRING_OF(TEXT_FRAMES_LIMIT)
				       : "follows no sample's heading");
		return;
	}
	*ARRAY_ADD(&s->frames) = *frame;
	s->has_chain = true;
	s->has_inlines |= frame->location->inline_depth;
}

static struct str moved(struct str part, struct str line, const struct buffer *copy)
{
	return part.len ? (struct str){ copy->data + (part.data - line.data), part.len } : str_of("");
}

static void begin_sample(struct script_reader *s, struct str line, const struct script_heading *heading)
{
	end_sample(s);
	s->is_in_preamble = false;
	s->line.len = 0;
	buffer_add(&s->line, line.data, line.len);
	s->heading = *heading;
	s->heading.comm = moved(heading->comm, line, &s->line);
	s->heading.event = moved(heading->event, line, &s->line);
	s->heading.rest = moved(heading->rest, line, &s->line);
	s->is_open = true;
}

/* -F +srcline: two blanks, and "file:line" or "object[address]". An inlined frame has its mark here. */
static bool take_source_line(struct script_reader *s, struct str line)
{
	bool is_inlined = str_ends(line, " (inlined)");
	struct location location;
	const char *colon;
	uint64_t number = 0;

	if (line.len < 3 || !str_starts(line, "  ") || is_blank(line.data[2]))
		return false;
	line = str_trim((struct str){ line.data, line.len - (is_inlined ? strlen(" (inlined)") : 0) });
	colon = memrchr(line.data, ':', line.len);
	if ((!colon || !parse_unsigned(str_between(colon + 1, line.data + line.len), &number)) &&
	    (!str_ends(line, "]") || memchr(line.data, ' ', line.len)))
		return false;
	take_own_frame(s);
	if (!s->frames.count)
		return false;
	location = *s->frames.items[s->frames.count - 1].location;
	if (colon && number && !str_starts(line, "??")) {
		location.file = locations_name(s->locations, str_between(line.data, colon));
		location.line = (uint32_t)number;
	}
	s->has_inlines |= location.inline_depth |= is_inlined;
	s->frames.items[s->frames.count - 1].location = locations_intern(s->locations, &location);
	return true;
}

static bool take_frame(struct script_reader *s, struct str line, bool is_aligned)
{
	struct script_frame parsed;

	if (!script_frame_parse(line, &parsed))
		return false;
	/* A text that has objects lacks one only before a source line, or where it was cut. */
	if (!parsed.has_object && (s->has_objects ? !is_aligned || s->in->line_was_cut : !is_blank(*line.data)))
		return false;
	s->has_untabbed_frames |= *line.data != '\t';
	add_frame(s, remember(s, line, &parsed));
	return true;
}

/* The block of --header, in which a command line may break; source code; and the fields that simpleperf adds. */
static bool is_remark(struct script_reader *s, struct str line)
{
	struct str bare = str_trim(line);

	if (str_is(bare, "# ========")) {
		s->is_in_preamble = !s->is_in_preamble;
		return true;
	}
	s->is_in_tracing_data |= s->is_open && str_is(bare, "tracing data:");
	return s->is_in_preamble || s->is_in_tracing_data || *line.data == '#' || *line.data == '|';
}

/* The lines of --show-mmap-events and the like begin as a sample does, with whichever fields were chosen. */
static bool is_side_record(struct str line)
{
	const char *name = memchr(line.data, 'P', line.len);
	struct str before;

	name = name ? memmem(name, (size_t)(line.data + line.len - name), "PERF_RECORD_", strlen("PERF_RECORD_"))
		    : NULL;
	if (!name)
		return false;
	before = str_trim(str_between(line.data, name));
	return !before.len || (is_blank(name[-1]) && strchr("0123456789]:", before.data[before.len - 1]));
}

static void take_new_line(struct script_reader *s, struct str line)
{
	bool is_aligned = script_line_is_frame(line);
	struct script_heading heading;

	if (!str_trim(line).len || (s->has_chain && script_line_is_trailer(line))) {
		end_sample(s);
	} else if (!is_aligned && is_side_record(line)) {
		end_sample(s);
		s->is_open = s->is_passed_over = true;
	} else if (!is_aligned && s->form != FORM_BARE && script_heading_parse(line, &heading) &&
		   (heading.time != NO_TIME || (s->form == FORM_UNTIMED && !str_starts(line, "# ")))) {
		begin_sample(s, line, &heading);
	} else if (is_remark(s, line) || take_source_line(s, line) ||
		   ((is_aligned || s->form != FORM_BARE) && take_frame(s, line, is_aligned))) {
		return;
	} else if (s->form == FORM_BARE && (!s->is_open || s->is_passed_over)) {
		script_heading_parse_bare(line, &heading);
		begin_sample(s, line, &heading);
	} else if (s->is_open && !s->is_passed_over && (s->has_chain || is_blank(*line.data))) {
		diag_damage(s->in->diag, NO_OFFSET, "line %" PRIu64 " is no frame, and its stack lacks it: '%.*s'",
			    s->in->line_number, STR_ARGS(str_trim(line)));
	} else {
		strays_note(&s->strays, s->in);
	}
}

void script_read(struct stack_builder *builder, struct input *in)
{
	struct script_reader *s = mem_zeroed(1, sizeof *s);
	struct str line;

	s->builder = builder;
	s->locations = &builder->options->locations;
	s->in = in;
	s->form = form_ahead(in);
	s->form = s->form ? s->form : FORM_UNTIMED;
	while (input_line(in, &line)) {
		bool may_be_frame = s->is_open && line.len && (*line.data == '\t' || s->has_untabbed_frames);
		const struct interned *known = may_be_frame ? intern_find(&s->known_lines, line) : NULL;

		if (known)
			add_frame(s, known->value);
		else
			take_new_line(s, pasted_tidy(line));
	}
	end_sample(s);
	strays_report(&s->strays, in->diag, "sample", builder->has_read_frames);
	intern_free(&s->known_lines);
	free(s->line.data);
	free(s->keys.data);
	free(s->frames.items);
	free(s);
}
