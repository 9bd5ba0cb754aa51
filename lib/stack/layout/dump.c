#include "stack/layout/dump.h"

#include "base/parse.h"
#include "stack/marker.h"

#define ENTRY_START "....."

static char *put_marker_name(char *to, uint64_t entry)
{
	enum context context = is_marker(entry) ? context_of(entry) : CONTEXT_NONE;

	return context ? PUT_LITERAL(put_word(PUT_LITERAL(to, " ("), &context_words[context]), ")") : to;
}

static char *put_text(char *to, const char *label, const struct record *r, unsigned field)
{
	if (!record_has(r, field))
		return to;
	return escape(put_bytes(to, label, strlen(label)), record_str(r, field), ESCAPE_PROSE);
}

static char *put_sample(char *to, const struct record *r)
{
	uint64_t mode = record_number(r, SAMPLE_MODE, MODE_COUNT);

	if (mode < MODE_COUNT)
		to = put_word(PUT_LITERAL(to, " "), &mode_words[mode]);
	if (record_has(r, SAMPLE_IP))
		to = put_address(PUT_LITERAL(to, " "), r->values[SAMPLE_IP].number);
	if (record_has(r, SAMPLE_PERIOD))
		to = put_unsigned(PUT_LITERAL(to, " period: "), r->values[SAMPLE_PERIOD].number);
	return put_text(put_text(to, " event: ", r, SAMPLE_EVENT), " thread: ", r, SAMPLE_COMM);
}

static void write_heading(struct output *out, const struct record *r, bool is_sample)
{
	size_t text_len = is_sample ? record_str(r, SAMPLE_EVENT).len + record_str(r, SAMPLE_COMM).len : 0;
	char *to = output_room(out, 12 * PUT_MAX + ESCAPED_MAX(text_len));

	if (r->time != NO_TIME)
		to = PUT_LITERAL(put_time(to, r->time), " ");
	if (r->cpu >= 0)
		to = PUT_LITERAL(put_signed(PUT_LITERAL(to, "["), r->cpu), "] ");
	to = put_word(PUT_LITERAL(to, "PERF_RECORD_"), &r->kind->name);
	to = put_signed(PUT_LITERAL(put_signed(PUT_LITERAL(to, " "), r->pid), "/"), r->tid);
	*to++ = ':';
	to = is_sample ? put_sample(to, r) : put_hex(PUT_LITERAL(to, " cookie "), record_number(r, DEFERRED_COOKIE, 0));
	output_commit(out, PUT_LITERAL(to, "\n"));
}

void dump_record(struct output *out, const struct record *r)
{
	bool is_sample = perf_kind_of(r) == KIND_SAMPLE;
	unsigned field = is_sample ? SAMPLE_CHAIN : DEFERRED_CHAIN;
	size_t count = record_count(r, field);
	char *to;

	write_heading(out, r, is_sample);
	to = put_unsigned(PUT_LITERAL(output_room(out, 2 * PUT_MAX), "... FP chain: nr:"), count);
	output_commit(out, PUT_LITERAL(to, "\n"));
	for (size_t i = 0; i < count; i++) {
		uint64_t entry = record_item(r, field, i);

		to = PUT_LITERAL(output_room(out, 4 * PUT_MAX), ENTRY_START "  ") - (i >= 10);
		to = put_hex_digits(PUT_LITERAL(put_unsigned(to, i), ": "), entry, 16);
		output_commit(out, PUT_LITERAL(put_marker_name(to, entry), "\n"));
	}
	if (count && chain_is_deferred(&r->values[field]))
		output_printf(out, "...... (deferred)\n");
	output_bytes(out, "\n", 1);
}

/* Whether the line is "..... N: HEX", and what follows that. */
static bool parse_entry(struct str *line, uint64_t *entry)
{
	struct str dots = str_word(line), index = str_word(line), hex = str_word(line);

	return str_is(dots, ENTRY_START) && index.len && index.data[index.len - 1] == ':' && parse_hex(hex, entry);
}

static void copy_keeping_tabs(struct output *out, struct str line)
{
	for (const char *tab; (tab = memchr(line.data, '\t', line.len));) {
		output_escaped(out, str_split(&line, *tab), ESCAPE_PROSE);
		output_bytes(out, tab, 1);
	}
	output_escaped(out, line, ESCAPE_PROSE);
}

bool dump_text(struct input *in, struct output *out)
{
	bool has_chain = false;
	struct str line;

	while (input_line(in, &line)) {
		struct str rest = line;
		uint64_t entry = 0;
		bool is_entry = str_starts(str_trim(line), ENTRY_START) && parse_entry(&rest, &entry);
		char *to;

		has_chain |= is_entry;
		copy_keeping_tabs(out, line);
		to = output_room(out, 2 * PUT_MAX);
		output_commit(out, PUT_LITERAL(is_entry && !rest.len ? put_marker_name(to, entry) : to, "\n"));
	}
	return has_chain;
}
