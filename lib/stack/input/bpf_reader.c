#include "base/parse.h"
#include "base/pasted.h"
#include "ftrace/text/pairs.h"
#include "perf/script_text.h"
#include "stack/input/text_readers.h"
#include "tracefmt/lexer.h"

#define PROOF_BYTES MIB

struct bpf_reader {
	struct stack_builder *builder;
	struct locations *locations;
	struct input *in;
	struct strays strays;
	bool is_off_cpu;

	/* The entry whose lines are being gathered. */
	uint64_t first_line; /* 0 if there is none */
	bool is_in_key, has_two_threads;
	const struct interned *map, *comm;
	int64_t pid;
	ARRAY(struct frame) frames; /* leaf first */
	ARRAY(struct frame) labels; /* the parts of a key that are no stacks */
	size_t stack_start;	    /* of the last among the frames */
};

/* "@name[" */
static bool take_map_name(struct str *line, struct str *name)
{
	if (!str_starts(*line, "@"))
		return false;
	*name = (struct str){ line->data + 1, name_length(str_from(*line, 1)) };
	if (!str_starts(str_from(*line, 1 + name->len), "["))
		return false;
	*line = str_from(*line, name->len + 2);
	return true;
}

static bool is_value(struct str line, uint64_t *value)
{
	return line.len && is_blank(*line.data) && parse_fixed(str_trim(line), 0, value);
}

/* A key that goes on after its line; or an indented number alone, after an indented line that ends in none. */
bool looks_like_bpf_stacks(struct input *in)
{
	bool follows_name = false;
	struct str line, name;

	for (size_t at = 0; input_peek_line(in, &at, PROOF_BYTES, &line);) {
		struct str bare = str_trim(line);

		if (take_map_name(&bare, &name) ? !bare.len || str_ends(bare, ",")
						: follows_name && is_value(line, &(uint64_t){ 0 }))
			return true;
		follows_name = bare.len && !is_digit(*bare.data) && str_starts(line, "  ");
	}
	return false;
}

/* Under Python 3, many versions of bcc print names as b'name'. */
static struct str unquoted(struct str name)
{
	bool is_quoted = name.len > 2 && str_starts(name, "b'") && str_ends(name, "'");

	return is_quoted ? (struct str){ name.data + 2, name.len - 3 } : name;
}

static struct frame named(struct bpf_reader *b, struct str name, struct location location)
{
	location.sym = str_is(name, "[unknown]") ? NULL : locations_symbol(b->locations, name);
	return frame_of_name(b->locations, &location);
}

/* bpftrace gives offsets in decimal and bcc in hex. "@file:line" may follow. */
static struct str without_offset(struct str name)
{
	for (size_t at = name.len; at > 1;) {
		struct str rest = str_from(name, at--);

		if (name.data[at] == '+' && parse_unsigned(str_split(&rest, '@'), &(uint64_t){ 0 }))
			return (struct str){ name.data, at };
	}
	return name;
}

static void add_frame(struct bpf_reader *b, struct str line)
{
	struct script_frame frame = { .sym = str_trim(line) };
	struct str rest = line, first = str_word(&rest);
	char address[PUT_MAX];

	/* An address may come first, but "add" or "fade" alone is a name. */
	if (rest.len ? first.len >= 4 : *line.data == '\t' || first.len >= 12 || str_starts(first, "0x")) {
		if (!script_frame_parse(line, &frame))
			frame = (struct script_frame){ .sym = str_trim(line) };
		else if (!rest.len)
			frame.sym = str_between(address, put_hex(address, frame.address));
	}
	if (str_starts(frame.sym, "[inlined] ")) {
		frame.sym = str_from(frame.sym, strlen("[inlined] "));
		frame.is_inlined = true;
	}
	if (b->frames.count >= TEXT_FRAMES_LIMIT || str_is(frame.sym, "[...]") || str_is(frame.sym, "..."))
		strays_note(&b->strays, b->in);
	else
		*ARRAY_ADD(&b->frames) =
			named(b, without_offset(unquoted(frame.sym)),
			      (struct location){ .dso = locations_name(b->locations, frame.dso),
						 .mode = frame.address >> 63 ? MODE_KERNEL : MODE_UNKNOWN,
						 .inline_depth = frame.is_inlined });
}

static void set_mode(struct bpf_reader *b, size_t first, enum mode mode)
{
	for (size_t i = first; i < b->frames.count; i++) {
		struct location location = *b->frames.items[i].location;

		location.mode = mode;
		b->frames.items[i] = frame_of_name(b->locations, &location);
	}
}

static void reverse(struct frame *frames, size_t count)
{
	for (size_t i = 0; i < count / 2; i++) {
		struct frame swapped = frames[i];

		frames[i] = frames[count - 1 - i];
		frames[count - 1 - i] = swapped;
	}
}

static bool is_kernel_entry(const struct location *location)
{
	static const char *const entries[] = { "entry_SYS",	 "asm_exc_",	  "asm_sysvec_",
					       "asm_common_",	 "ret_from_fork", "secondary_startup",
					       "common_startup", "el0t_",	  "el0_sync" };

	for (size_t i = 0; location->sym && i < COUNT_OF(entries); i++)
		if (str_starts(location->sym->text, entries[i]))
			return true;
	return false;
}

/* Nothing says which stack of a key is the kernel's, but its root mostly does. That one is nearer the leaf. */
static void end_stack(struct bpf_reader *b)
{
	size_t count = b->frames.count, own = count - b->stack_start;
	const struct location *root = own ? b->frames.items[count - 1].location : NULL;
	bool is_kernel = root && (root->mode == MODE_KERNEL || is_kernel_entry(root));

	if (is_kernel)
		set_mode(b, b->stack_start, MODE_KERNEL);
	if (is_kernel && b->frames.items->location->mode != MODE_KERNEL) {
		reverse(b->frames.items, count);
		reverse(b->frames.items, own);
		reverse(b->frames.items + own, count - own);
	}
	b->stack_start = count;
}

/* Returns whether a part is empty, as a stack without frames is. */
static bool add_labels(struct bpf_reader *b, struct str parts)
{
	bool has_empty = !parts.len || str_ends(str_trim(parts), ",");

	while (parts.len && b->labels.count < TEXT_FRAMES_LIMIT) {
		struct str part = str_trim(str_split(&parts, ','));

		if (part.len)
			*ARRAY_ADD(&b->labels) = named(b, part, (struct location){ 0 });
		has_empty |= !part.len;
	}
	return has_empty;
}

static void forget_entry(struct bpf_reader *b)
{
	b->first_line = b->frames.count = b->labels.count = b->stack_start = 0;
	b->is_in_key = b->has_two_threads = false;
	b->map = b->comm = NULL;
	b->pid = NO_ID;
}

/* The lines of an entry that never got its value were no stack. */
static void drop_entry(struct bpf_reader *b, uint64_t end_line)
{
	if (b->is_in_key && b->frames.count) {
		diag_damage(b->in->diag, NO_OFFSET,
			    "line %" PRIu64 ": the stack is left out, as it does not end in a whole number, such as "
			    "count() and sum() give",
			    b->first_line);
	} else if (b->first_line) {
		b->strays.first = b->strays.count ? b->strays.first : b->first_line;
		b->strays.count += end_line - b->first_line;
	}
	forget_entry(b);
}

static void end_entry(struct bpf_reader *b, uint64_t value)
{
	struct stack_builder *builder = b->builder;
	struct sample sample;
	struct record r;

	while (b->labels.count)
		*ARRAY_ADD(&b->frames) = b->labels.items[--b->labels.count];
	if (!b->frames.count)
		*ARRAY_ADD(&b->frames) = frame_of_name(b->locations, &(struct location){ 0 });
	record_start(&r, &stack_kinds[KIND_FRAME]);
	r.pid = b->pid;
	record_set_name(&r, FRAME_COMM, b->comm);
	record_set_name(&r, FRAME_EVENT, b->map);
	sample = sample_read(&builder->samples, &r);
	sample.number = ++builder->sample_count;
	sample.weight = sample.period = value;
	sample.is_folded = !sample.comm;
	sample.has_chain = sample.has_only_names = builder->has_read_frames = builder->has_sums = true;
	if (keeps_event(builder, sample.event)) {
		sample.event->has_samples = true;
		if (filter_keeps(builder->filter, &r))
			put_stack(builder,
				  &(struct stack){ &sample, b->frames.items, b->frames.count, b->frames.items });
	}
	forget_entry(b);
}

/* Of bpftrace: what comes before, between or after the stacks of a key. */
static void take_key_parts(struct bpf_reader *b, struct str parts)
{
	const char *colon = memrchr(parts.data, ':', parts.len);
	bool is_last = colon && colon > parts.data && colon[-1] == ']', is_stack;
	uint64_t value;

	end_stack(b);
	is_stack = add_labels(b, is_last ? str_between(parts.data, colon - 1) : parts) || b->frames.count;
	if (is_last && is_stack && is_value(str_between(colon + 1, parts.data + parts.len), &value))
		end_entry(b, value);
	else if (is_last)
		drop_entry(b, b->in->line_number + 1);
}

/* Of bcc: the line of a thread, or the one that parts two stacks. */
static bool take_thread(struct bpf_reader *b, struct str bare)
{
	static const char *const patterns[] = { "- {comm} ({#pid})",	"{comm} [{#pid}]", "target: {comm} {#pid}",
						"waker: {comm} {#pid}", "target: {comm}",  "waker: {comm}" };
	struct pairs pairs;
	struct str comm;
	size_t i = 0;

	if (str_is(bare, "--") || (str_starts(bare, "-- ") && str_ends(bare, " --"))) {
		if (b->has_two_threads)
			add_frame(b, str_of("--"));
		else
			set_mode(b, 0, MODE_KERNEL);
		return true;
	}
	while (i < COUNT_OF(patterns) && !pairs_match(&pairs, patterns[i], bare))
		i++;
	if (i == COUNT_OF(patterns))
		return false;
	comm = unquoted(str_trim(pairs_find(&pairs, str_of("comm"))));
	/* Of a waker and its target, the one that is printed first is the leaf, as in the tools' own folded stacks. */
	if (is_letter(*patterns[i]) && !b->frames.count) {
		*ARRAY_ADD(&b->frames) = named(b, comm, (struct location){ 0 });
		return b->has_two_threads = true;
	}
	/* Only later versions of wakeuptime begin at the root. */
	if (*patterns[i] == 'w' && b->frames.count > 1 && is_kernel_entry(b->frames.items[1].location))
		reverse(b->frames.items + 1, b->frames.count - 1);
	b->comm = locations_name(b->locations, comm);
	if (!parse_signed(pairs_find(&pairs, str_of("pid")), &b->pid))
		b->pid = NO_ID;
	return true;
}

static bool is_banner(struct bpf_reader *b, struct str bare)
{
	static const char *const starts[] = { "Attaching ", "Attached ", "Sampling at ", "Tracing ", "Detaching..." };

	b->is_off_cpu |= str_starts(bare, "Tracing off-CPU time");
	FOR_EACH (start, starts, COUNT_OF(starts))
		if (str_starts(bare, *start))
			return true;
	return !bare.len || *bare.data == '#';
}

static void take_line(struct bpf_reader *b, struct str line)
{
	struct str bare = str_trim(line), name;
	uint64_t number = b->in->line_number, value;

	if (take_map_name(&bare, &name)) {
		drop_entry(b, number);
		b->first_line = number;
		b->is_in_key = true;
		b->map = locations_name(b->locations, name);
		take_key_parts(b, bare);
	} else if (b->is_in_key && bare.len && (*bare.data == ',' || *bare.data == ']')) {
		take_key_parts(b, bare);
	} else if (b->is_in_key) {
		/* Early versions did not indent frames. */
		if (bare.len &&
		    (is_blank(*line.data) || without_offset(bare).len < bare.len || parse_hex(bare, &value)))
			add_frame(b, line);
		else if (bare.len)
			strays_note(&b->strays, b->in);
	} else if (is_banner(b, bare)) {
		drop_entry(b, number);
	} else if (!is_blank(*line.data)) {
		drop_entry(b, number);
		strays_note(&b->strays, b->in);
	} else if (b->first_line && is_value(line, &value)) {
		/* Early versions of offcputime gave the thread's name as if it were a frame. */
		if (b->is_off_cpu && !b->comm && b->pid == NO_ID && b->frames.count > 1)
			b->comm = b->frames.items[--b->frames.count].location->sym;
		end_entry(b, value);
	} else {
		b->first_line = b->first_line ? b->first_line : number;
		if (!take_thread(b, bare))
			add_frame(b, line);
	}
}

void bpf_stacks_read(struct stack_builder *builder, struct input *in)
{
	struct bpf_reader b = { .builder = builder, .locations = &builder->options->locations, .in = in, .pid = NO_ID };
	struct str line;

	while (input_line(in, &line)) {
		line = pasted_tidy(line);
		take_line(&b, str_starts(line, "^C") ? str_from(line, 2) : line);
	}
	drop_entry(&b, in->line_number + 1);
	strays_report(&b.strays, in->diag, "stack", builder->has_sums);
	free(b.frames.items);
	free(b.labels.items);
}
