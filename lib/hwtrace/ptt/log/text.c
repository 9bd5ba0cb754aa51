#include "hwtrace/ptt/log/text.h"

#include <ctype.h>

#include "base/pasted.h"
#include "hwtrace/ptt/log/stamp.h"

struct str skip_any(struct str text, const char *characters)
{
	while (text.len && (is_blank(*text.data) || (*text.data && strchr(characters, *text.data))))
		text = str_from(text, 1);
	return text;
}

static bool is_same_letter(char a, char b)
{
	return a == b || ((a ^ b) == 0x20 && isalpha((unsigned char)a));
}

bool take_literal(struct str *text, const char *literal)
{
	struct str rest = *text;

	for (; *literal; literal++) {
		if (*literal == ' ')
			rest = skip_any(rest, "_");
		else if (rest.len && is_same_letter(*rest.data, *literal))
			rest = str_from(rest, 1);
		else
			return false;
	}
	*text = rest;
	return true;
}

bool take_through(struct str *text, const char *literal)
{
	for (struct str rest = *text; rest.len; rest = str_from(rest, 1))
		if ((*rest.data | 0x20) == (*literal | 0x20) && take_literal(&rest, literal)) {
			*text = rest;
			return true;
		}
	return false;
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

bool log_next_line(struct log_lines *lines, struct str *line)
{
	unsigned stamps = 0;
	size_t len = 0;

	if (!lines->rest.len && !read_line(lines))
		return false;
	for (; len < lines->rest.len; len++) {
		char c = lines->rest.data[len];

		if (!c || c == '\r' || (c == '[' && is_kernel_stamp(str_from(lines->rest, len)) && stamps++))
			break;
	}
	*line = (struct str){ lines->rest.data, len };
	lines->rest = str_from(lines->rest, len + (len < lines->rest.len && stamps < 2));
	return true;
}
