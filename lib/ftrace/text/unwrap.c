#include "ftrace/text/unwrap.h"

#include "codec/unpack_input.h"
#include "tracefmt/helpers.h"
#include "tracefmt/lexer.h"

#define BANNER_LINES 4
#define BANNER_MAX 512
#define FIRST_LINE_MAX (64 * KIB)

struct return_filter {
	struct input_filter filter;
	struct input in;
	size_t returns; /* that precede each LF */
};

/* Where the stream begins, or 0. A live trace is not kept waiting, as only atrace's own words may come first. */
static size_t find_stream(struct input *in, size_t *returns)
{
	struct str line, header;
	size_t at = 0;

	for (size_t i = 0; i < BANNER_LINES && input_peek_line(in, &at, BANNER_MAX, &line); i++) {
		if (str_ends(str_trim(line), "TRACE:")) {
			for (*returns = 0; in->pos[at - 2 - *returns] == '\r';)
				++*returns;
			header = input_peek(in, at + 2);
			return header.len == at + 2 && header.data[at] == 0x78 && !(load16(header.data + at, true) % 31)
				       ? at
				       : 0;
		}
		if (line.len && !str_starts(line, "capturing trace") && !str_starts(str_trim(line), "done"))
			break;
	}
	return 0;
}

bool atrace_is_packed(void *context, struct input *in)
{
	(void)context;
	return find_stream(in, &(size_t){ 0 });
}

/* The terminal of an old adb puts a CR or two before every LF, also in the stream. */
static size_t read_without_returns(struct input_filter *filter, void *to, size_t len)
{
	struct return_filter *t = (struct return_filter *)filter;
	size_t got = 0;

	for (; got < len && input_need(&t->in, 1); input_consume(&t->in, 1)) {
		struct str ahead = input_peek(&t->in, t->returns + 1);
		size_t run = 0;

		while (run < ahead.len && ahead.data[run] == '\r')
			run++;
		if (run == t->returns && str_ends(ahead, "\n") && ahead.len == run + 1)
			input_consume(&t->in, run);
		((uint8_t *)to)[got++] = *t->in.pos;
	}
	return got;
}

/* Some lines may still end in an LF, and keep their one break. */
static size_t read_returns_as_breaks(struct input_filter *filter, void *to, size_t len)
{
	struct input *in = &((struct return_filter *)filter)->in;
	size_t got = 0;

	for (; got < len && (got ? input_buffered(in) : input_need(in, 1)); input_consume(in, 1))
		if (*in->pos != '\r')
			((uint8_t *)to)[got++] = *in->pos;
		else if (!str_is(input_peek(in, 2), "\r\n") && !str_is(input_peek(in, 3), "\r\r\n"))
			((uint8_t *)to)[got++] = '\n';
	return got;
}

static void close_filter(struct input_filter *filter)
{
	input_close(&((struct return_filter *)filter)->in);
	free(filter);
}

static void filter_returns(struct input *in, size_t (*read)(struct input_filter *, void *, size_t), size_t returns)
{
	struct return_filter *t = mem_resize(NULL, 1, sizeof *t);

	*t = (struct return_filter){ .filter = { read, close_filter }, .in = *in, .returns = returns };
	input_from_filter(in, &t->filter, t->in.name, t->in.diag);
}

/* Judges by the first line. One CR in a marker is its own. */
static bool has_bare_returns(struct input *in)
{
	struct str rest, first;

	if (!input_peek_line(in, &(size_t){ 0 }, FIRST_LINE_MAX, &rest))
		return false;
	rest = str_trim(rest);
	first = str_split(&rest, '\r');
	return rest.len && (!text_mentions(first, MARKER_WRITER) || text_mentions(rest, "\r"));
}

void text_unwrap(struct input *in)
{
	size_t returns = 0, start = find_stream(in, &returns);

	if (start) {
		input_consume(in, start);
		if (returns)
			filter_returns(in, read_without_returns, returns);
		input_unpack_as(in, COMPRESSION_ZLIB);
	}
	if (has_bare_returns(in))
		filter_returns(in, read_returns_as_breaks, 0);
}
