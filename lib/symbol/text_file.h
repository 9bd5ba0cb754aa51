/* The lines of a kallsyms or a JIT map, as people save them: compressed or not, and with any line ends. */
#ifndef SYMBOL_TEXT_FILE_H
#define SYMBOL_TEXT_FILE_H

#include "codec/unpack_input.h"

#define UTF16_ADVICE "is in UTF-16; convert it with 'iconv -f UTF-16 -t UTF-8'"

struct text_file {
	struct input *in;
	struct str rest; /* of a first line that holds all the others, since they end in bare carriage returns */
};

/* For an input of which nothing was consumed. False if it is in UTF-16. */
static inline bool text_file_start(struct input *in)
{
	input_unpack(in);
	return !input_is_utf16(in);
}

static inline bool text_file_line(struct text_file *file, struct str *line)
{
	if (!file->rest.len) {
		bool is_first = !input_offset(file->in);

		if (!input_line(file->in, line))
			return false;
		if (!is_first)
			return true;
		file->rest = *line;
	}
	*line = str_split(&file->rest, '\r');
	return true;
}

#endif
