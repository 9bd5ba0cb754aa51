/*
 * pack [big]: turns a description on standard input into bytes, so that tests can spell perf.data out.
 *
 *   8:N 4:N 2:N 1:N        an integer
 *   x:HEX                  bytes
 *   z:N                    zeros
 *   t:TEXT                 text alone
 *   c:TEXT                 text and NUL
 *   s:TEXT                 text, NUL, padding to 8
 *   S:TEXT                 a 32-bit length, then as s:
 *   little:WORD big:WORD   the word, in that byte order only
 *   TYPE,MISC{ ... }       a record
 *   4[ ... ] 8[ ... ]      a length of that size, then what it measures
 *   at:TIME                a sample_id of pid 7, tid 8, cpu 1 and id 11
 *
 * Text may hold \xHH. Lines that begin with # or > are passed over.
 */
#include <unistd.h>

#include "base/input.h"
#include "base/parse.h"

struct packer {
	struct buffer bytes;
	bool big;
	struct {
		size_t start, size_at, width;
	} open[8];
	size_t depth;
};

static void store(struct packer *p, size_t at, size_t width, uint64_t number)
{
	for (size_t i = 0; i < width; i++)
		p->bytes.data[at + (p->big ? width - 1 - i : i)] = (char)(number >> 8 * i);
}

static void add_zeros(struct packer *p, size_t count)
{
	memset(buffer_room(&p->bytes, count), 0, count);
	p->bytes.len += count;
}

static void add_number(struct packer *p, size_t width, uint64_t number)
{
	add_zeros(p, width);
	store(p, p->bytes.len - width, width, number);
}

static uint64_t number_of(struct str text)
{
	uint64_t number;

	if (!parse_unsigned(text, &number) && !parse_signed(text, (int64_t *)&number))
		diag_fatal("not a number: %.*s", STR_ARGS(text));
	return number;
}

static void open_group(struct packer *p, size_t start, size_t width)
{
	p->open[p->depth].start = start;
	p->open[p->depth].size_at = p->bytes.len;
	p->open[p->depth++].width = width;
	add_zeros(p, width);
}

static void close_group(struct packer *p)
{
	p->depth--;
	store(p, p->open[p->depth].size_at, p->open[p->depth].width, p->bytes.len - p->open[p->depth].start);
}

static void add_text(struct packer *p, char form, struct str text)
{
	size_t start;

	if (form == 'S')
		open_group(p, p->bytes.len + 4, 4);
	start = p->bytes.len;
	buffer_commit(&p->bytes, unescape(buffer_room(&p->bytes, text.len), text));
	add_zeros(p, form == 't' ? 0 : form == 'c' ? 1 : 8 - (p->bytes.len - start) % 8);
	if (form == 'S')
		close_group(p);
}

static void add_word(struct packer *p, struct str word)
{
	struct str value = word, form = str_split(&value, ':');
	char last = form.data[form.len - 1];

	if (str_is(form, "little") || str_is(form, "big")) {
		if (str_is(form, "big") == p->big)
			add_word(p, value);
	} else if (last == '{') {
		form.len--;
		add_number(p, 4, number_of(str_split(&form, ',')));
		add_number(p, 2, number_of(form));
		open_group(p, p->bytes.len - 6, 2);
	} else if (last == '[') {
		open_group(p, p->bytes.len + hex_digit(form.data[0]), hex_digit(form.data[0]));
	} else if (last == '}' || last == ']') {
		close_group(p);
	} else if (str_is(form, "at")) {
		const uint64_t fields[][2] = { { 4, 7 }, { 4, 8 }, { 8, number_of(value) },
					       { 4, 1 }, { 4, 0 }, { 8, 11 } };

		for (size_t i = 0; i < COUNT_OF(fields); i++)
			add_number(p, (size_t)fields[i][0], fields[i][1]);
	} else if (last == 'x') {
		parse_hex_bytes(value, buffer_room(&p->bytes, value.len / 2));
		p->bytes.len += value.len / 2;
	} else if (last == 'z') {
		add_zeros(p, (size_t)number_of(value));
	} else if (strchr("sSct", last)) {
		add_text(p, last, value);
	} else {
		add_number(p, (size_t)number_of(form), number_of(value));
	}
}

int main(int argc, char **argv)
{
	struct packer packer = { .big = argc > 1 && !strcmp(argv[1], "big") };
	struct diag diag;
	struct input in;

	diag_init(&diag, "pack");
	input_from_fd(&in, STDIN_FILENO, "standard input", &diag);
	for (struct str line, word; input_line(&in, &line);)
		if (!str_starts(line, "#") && !str_starts(line, ">"))
			while ((word = str_word(&line)).len)
				add_word(&packer, word);
	write_fully(STDOUT_FILENO, "the output", packer.bytes.data, packer.bytes.len);
	free(packer.bytes.data);
	input_close(&in);
	return diag_finish(&diag);
}
