#include "stack/input/named_stack.h"

#include "base/parse.h"

#define PROOF_LINES 8
#define PROOF_BYTES LINE_LIMIT

static void add_frame(struct named_stack *stack, struct str escaped, struct location location)
{
	char *name = buffer_room(&stack->name, escaped.len);

	location.sym = locations_symbol(stack->locations, str_between(name, unescape(name, escaped)));
	*ARRAY_ADD(&stack->frames) = (struct frame){ .file_off = NO_FILE_OFFSET,
						     .vaddr = NO_FILE_OFFSET,
						     .location = locations_intern(stack->locations, location) };
}

void named_stack_from_list(struct named_stack *stack, struct str list)
{
	for (stack->frames.count = 0; list.len;) {
		struct str name = str_split(&list, ',');

		add_frame(stack, name,
			  (struct location){ .mode = str_starts(name, "0x") ? MODE_UNKNOWN : MODE_KERNEL });
	}
}

/* The suffixes that --annotate writes say what they said then. */
static void add_folded_frame(struct named_stack *stack, struct str name)
{
	struct str suffix = name.len > 4 ? str_from(name, name.len - 4) : str_of("");
	struct location location = { .mode = str_is(suffix, "_[k]") ? MODE_KERNEL : MODE_UNKNOWN,
				     .is_jit = str_is(suffix, "_[j]"),
				     .inline_depth = str_is(suffix, "_[i]") };

	if (location.mode || location.is_jit || location.inline_depth)
		name.len -= suffix.len;
	add_frame(stack, name, location);
}

/* Takes the last word from the line. */
static struct str last_word(struct str *line)
{
	struct str rest = str_trim(*line), word = rest;

	while (rest.len && !is_blank(rest.data[rest.len - 1]))
		rest.len--;
	*line = str_trim(rest);
	return str_from(word, rest.len);
}

/* A frame may begin with '#', but not with that and a blank. */
static bool is_comment(struct str line)
{
	line = str_trim(line);
	return !line.len || str_is(line, "#") || str_starts(line, "# ");
}

static bool is_numeral(struct str word)
{
	size_t digits = 0;

	for (size_t i = 0; i < word.len; i++) {
		if (word.data[i] >= '0' && word.data[i] <= '9')
			digits++;
		else if (word.data[i] != '.' && word.data[i] != '-')
			return false;
	}
	return digits;
}

/* Other texts end some lines in a number too, mostly after a colon. */
bool looks_folded(struct input *in)
{
	size_t lines = 0, folded = 0;

	for (size_t start = 0, end = 0; lines < PROOF_LINES && end < PROOF_BYTES && input_need(in, end + 1);
	     start = ++end) {
		struct str line;

		while (end < PROOF_BYTES && input_need(in, end + 1) && in->pos[end] != '\n')
			end++;
		line = (struct str){ (const char *)in->pos + start, end - start };
		if (str_starts(line, BYTE_ORDER_MARK))
			line = str_from(line, strlen(BYTE_ORDER_MARK));
		if (is_comment(line))
			continue;
		lines++;
		folded += is_numeral(last_word(&line)) && line.len && line.data[line.len - 1] != ':';
	}
	return folded && 2 * folded >= lines;
}

bool named_stack_read_folded(struct named_stack *stack, struct input *in, uint64_t *weight)
{
	struct str line, word, rest;

	for (uint64_t offset; offset = input_offset(in), input_line(in, &line);) {
		if (is_comment(line))
			continue;
		word = last_word(&line);
		if (memchr(line.data, '\r', line.len)) {
			diag_damage(in->diag, offset,
				    "lines end in a bare carriage return; pipe them through tr '\\r' '\\n' first");
			continue;
		}
		if (!line.len || !parse_fixed(word, 0, weight)) {
			diag_damage(in->diag, offset,
				    "line %" PRIu64 ": a folded stack ends in a blank and a whole number from 0 to "
				    "2^64 - 1, not in '%.*s'",
				    in->line_number, STR_ARGS(word));
			continue;
		}
		rest = line;
		stack->two_weights_count += is_numeral(last_word(&rest)) && rest.len;
		stack->folded_count++;
		stack->frames.count = 0;
		for (const char *end = line.data + line.len, *semicolon = end; semicolon; end = semicolon) {
			semicolon = memrchr(line.data, ';', (size_t)(end - line.data));
			add_folded_frame(stack, str_between(semicolon ? semicolon + 1 : line.data, end));
		}
		return true;
	}
	return false;
}

void named_stack_finish(struct named_stack *stack, struct diag *diag)
{
	if (stack->folded_count && stack->two_weights_count == stack->folded_count)
		diag_warn(diag,
			  "every stack ends in two numbers, as in a comparison; the first is read as part of a name");
	free(stack->frames.items);
	free(stack->name.data);
}
