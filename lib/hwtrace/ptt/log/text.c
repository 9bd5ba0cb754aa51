#include "hwtrace/ptt/log/text.h"

#include "base/pasted.h"

size_t find_literal_end(struct str text, const char *literal, size_t last)
{
	for (size_t at = 0; (at = find_pair(text, at, *literal, last, literal[last])) < text.len; at++) {
		struct str rest = str_from(text, at);

		if (take_literal(&rest, literal))
			return text.len - rest.len;
	}
	return 0;
}

/* A log that is truncated under its writer, or cut by a crash, has a hole of NULs that may be longer than any line. */
static bool read_line(struct log_lines *lines)
{
	while (input_need(lines->in, 1) && !*lines->in->pos)
		input_consume(lines->in, 1);
	lines->offset = input_offset(lines->in);
	if (!input_line(lines->in, &lines->rest))
		return false;
	lines->rest = pasted_tidy(lines->rest);
	return true;
}

/* Where the second kernel timestamp begins, or the end. */
static size_t before_second_stamp(struct str line)
{
	struct str rest = line;

	for (unsigned stamps = 0; str_split(&rest, '['), rest.len;)
		if (is_kernel_stamp(str_between(rest.data - 1, rest.data + rest.len)) && stamps++)
			return line.len - rest.len - 1;
	return line.len;
}

bool log_next_line(struct log_lines *lines, struct str *line)
{
	size_t len;

	if (!lines->rest.len && !read_line(lines))
		return false;
	/* What is known to have no CR or NUL is not searched again. */
	if (!lines->unbroken_len) {
		struct str rest = lines->rest;

		rest = str_split(&rest, '\r');
		lines->unbroken_len = strnlen(rest.data, rest.len);
	}
	len = before_second_stamp((struct str){ lines->rest.data, lines->unbroken_len });
	*line = (struct str){ lines->rest.data, len };
	lines->unbroken_len -= len;
	lines->rest = str_from(lines->rest, len + (len < lines->rest.len && !lines->unbroken_len));
	return true;
}
