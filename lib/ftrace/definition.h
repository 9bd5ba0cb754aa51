/* Event types for sources that carry no format descriptions. Each is turned into the text of one. */
#ifndef FTRACE_DEFINITION_H
#define FTRACE_DEFINITION_H

#include "base/buffer.h"

enum field_form {
	FORM_U32,
	FORM_S32,
	FORM_U64,
	FORM_S64,
	FORM_POINTER, /* 64 bits; its value may be a name */
	FORM_TEXT,
	FORM_BYTES,
	FORM_U64_ARRAY, /* little-endian */
};

struct field_definition {
	struct str name; /* bytes that C does not allow in a name become '_' */
	enum field_form form;
};

struct event_definition {
	struct str system, name;
	const struct field_definition *fields;
	size_t field_count; /* at most EVENT_FIELDS_MAX */
	/* What follows "print fmt: " in a format file, with `long` 64 bits wide. Empty: name=value for each field. */
	struct str print;
	/* If not empty, the text shows this in place of the name, and a newline that ends the body ends the line. */
	struct str label;
};

void definition_describe(const struct event_definition *definition, uint64_t id, struct buffer *to);

/* The two arguments of "%.*s", uncut. */
#define WHOLE_STR(s) (int)(s).len, (s).data

/* For putting the text of a format together. */
void text_append(struct buffer *text, const char *format, ...) PRINTF_LIKE(2, 3);
/* Bytes that C does not allow in a name become '_', and so does an empty name. */
void text_append_name(struct buffer *text, struct str name);

#endif
