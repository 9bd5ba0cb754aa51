#include "base/parse.h"
#include "perf/script_text.h"
#include "stack/input/text_readers.h"

#define PROOF_LINES 8
#define PROOF_BYTES LINE_LIMIT
#define FRACTION_PROOF_BYTES (256 * KIB)
#define SCALED_WEIGHT_MAX 1e9 /* beside a larger one, fractions do not count */

struct folded_reader {
	struct stack_builder *builder;
	uint64_t scale; /* what a weight is multiplied by: 1 or FRACTION_SCALE */
	uint64_t line_count, two_weights_count, rounded_count;
	double carried; /* the fractions that no weight has had yet */
};

/* The suffixes that --annotate writes say what they said then. async-profiler has digits for the JVM's lower tiers. */
static void add_folded_frame(struct folded_reader *f, struct str name)
{
	int mark = name.len > 4 && str_ends(name, "]") && str_starts(str_from(name, name.len - 4), "_[")
			   ? name.data[name.len - 2]
			   : 0;
	struct location location = { .mode = mark == 'k' ? MODE_KERNEL : MODE_UNKNOWN,
				     .is_jit = mark == 'j' || mark == '0' || mark == '1',
				     .inline_depth = mark == 'i' };

	if (mark == 'k' || mark == 'i' || location.is_jit)
		name.len -= strlen("_[k]");
	add_named_frame(f->builder, name, &location);
}

/* DTrace and others write "module`symbol". */
static void demangle_after_module(struct locations *locations, struct frame *frame)
{
	struct location location = *frame->location;
	struct str rest = location.sym ? location.sym->text : str_of(""), module = str_split(&rest, '`');

	if (!rest.len)
		return;
	rest = locations_symbol(locations, rest)->text;
	location.sym = locations_name(locations, locations_join(locations, module, str_of("`"), rest));
	*frame = frame_of_name(locations, &location);
}

/* awk writes large and small numbers with an exponent, which always has a sign. */
static bool parse_real(struct str word, double *value)
{
	char text[64] = "", *end;
	const char *exponent;

	if (!word.len || word.len >= sizeof text)
		return false;
	memcpy(text, word.data, word.len);
	exponent = text + strspn(text, "-0123456789.");
	*value = strtod(text, &end);
	return end == text + word.len &&
	       (!*exponent || str_starts(str_of(exponent), "e+") || str_starts(str_of(exponent), "e-"));
}

static bool is_numeral(struct str word)
{
	return word.len && is_digit(word.data[word.len - 1]) &&
	       (parse_fixed(word, 0, &(uint64_t){ 0 }) || parse_real(word, &(double){ 0 }));
}

/* Scaled weights are whole. What rounding takes from one goes to the next, so that their sum stays right. */
static bool parse_weight(struct folded_reader *f, struct str word, uint64_t *weight)
{
	double value;

	if (parse_fixed(word, 0, weight))
		return !__builtin_mul_overflow(*weight, f->scale, weight);
	if (f->scale == FRACTION_SCALE && parse_fixed(word, FRACTION_DIGITS, weight))
		return true;
	if (!parse_real(word, &value) || value < 0 || (value *= (double)f->scale) >= 0x1p64)
		return false;
	*weight = (uint64_t)value;
	f->rounded_count += value > (double)*weight && f->scale == 1;
	f->carried += value - (double)*weight;
	if (f->carried >= 0.5) {
		f->carried--;
		++*weight;
	}
	return true;
}

/* A frame may begin with '#', but not with that and a blank. */
static bool is_comment(struct str line)
{
	line = str_trim(line);
	return !line.len || str_is(line, "#") || str_starts(line, "# ");
}

/* Other texts end some lines in a number too, mostly after a colon or, as ftrace's, after a time. */
bool looks_folded(struct input *in)
{
	size_t lines = 0, folded = 0;
	struct str line;

	for (size_t at = 0; lines < PROOF_LINES && input_peek_line(in, &at, PROOF_BYTES, &line);) {
		struct script_heading heading;

		if (is_comment(line))
			continue;
		lines++;
		if (script_heading_parse(line, &heading) && heading.time != NO_TIME &&
		    !memchr(line.data, ';', line.len))
			continue;
		folded += is_numeral(str_last_word(&line)) && line.len && line.data[line.len - 1] != ':';
	}
	return folded && 2 * folded >= lines;
}

bool folded_has_fractions(struct input *in)
{
	bool has_fractions = false;
	struct str line;
	double value;

	for (size_t at = 0; input_peek_line(in, &at, FRACTION_PROOF_BYTES, &line);) {
		line = str_trim(line);
		if (is_comment(line) || !parse_real(str_last_word(&line), &value) || value < 0)
			continue;
		if (value > SCALED_WEIGHT_MAX)
			return false;
		has_fractions |= value > (double)(uint64_t)value;
	}
	return has_fractions;
}

/* Takes the line's frames and its weight. False if it is damaged. */
static bool take_line(struct folded_reader *f, struct str line, struct input *in, uint64_t offset, uint64_t *weight)
{
	/* py-spy writes a blank and the weight for samples without frames. */
	bool is_indented = is_blank(*line.data), has_modules = memchr(line.data, '`', line.len);
	struct str word, rest;

	line = str_trim(line);
	if (memchr(line.data, '\r', line.len)) {
		diag_damage(in->diag, offset,
			    "lines end in a bare carriage return; pipe them through tr '\\r' '\\n' first");
		return false;
	}
	word = str_last_word(&line);
	if ((!line.len && !is_indented) || !parse_weight(f, word, weight)) {
		diag_damage(in->diag, offset,
			    "line %" PRIu64
			    ": a folded stack ends in a blank and a number from 0 to 2^64 - 1, not in '%.*s'",
			    in->line_number, STR_ARGS(word));
		return false;
	}
	rest = line;
	f->two_weights_count += is_numeral(str_last_word(&rest)) && rest.len;
	f->line_count++;
	f->builder->named.count = 0;
	for (const char *end = line.data + line.len, *semicolon = end; semicolon; end = semicolon) {
		semicolon = memrchr(line.data, ';', (size_t)(end - line.data));
		add_folded_frame(f, str_between(semicolon ? semicolon + 1 : line.data, end));
	}
	if (UNLIKELY(has_modules))
		FOR_EACH (frame, f->builder->named.items, f->builder->named.count)
			demangle_after_module(&f->builder->options->locations, frame);
	return true;
}

static struct sampled_event *first_sampled(struct sampled_events *events)
{
	FOR_EACH (event, events->list.items, events->list.count)
		if ((*event)->has_samples && !(*event)->is_dummy)
			return *event;
	return events_find(events, str_of(""), NO_ATTR);
}

/* Their weights were chosen when they were folded, and so was their one event. */
void folded_read(struct stack_builder *builder, struct input *in)
{
	struct folded_reader f = { .builder = builder,
				   .scale = builder->options->counts_fractions ? FRACTION_SCALE : 1 };
	struct sample sample = { .time = NO_TIME, .cpu = NO_ID, .pid = NO_ID, .tid = NO_ID, .is_folded = true };
	struct record nameless;
	struct str line;
	bool is_kept;

	record_start(&nameless, &stack_kinds[KIND_FRAME]);
	is_kept = filter_keeps(builder->filter, &nameless) && !builder->options->wants_branches;
	sample.event = first_sampled(builder->samples.events);
	for (uint64_t offset; offset = input_offset(in), input_line(in, &line);) {
		if (is_comment(line) || !take_line(&f, line, in, offset, &sample.weight))
			continue;
		sample.number = ++builder->sample_count;
		sample.period = sample.weight;
		builder->has_sums = true;
		if (is_kept)
			put_named_stack(builder, &sample);
	}
	if (f.line_count && f.two_weights_count == f.line_count)
		diag_warn(in->diag,
			  "every stack ends in two numbers, as in a comparison; the first is read as part of a name");
	if (f.rounded_count)
		diag_warn(in->diag,
			  "weights are whole numbers here, so those with a fraction are rounded up or down: %" PRIu64,
			  f.rounded_count);
}
