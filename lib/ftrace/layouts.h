/* Events that the kernel does not print by their print format get one that says what it does. */
#ifndef FTRACE_LAYOUTS_H
#define FTRACE_LAYOUTS_H

#include "base/buffer.h"
#include "tracefmt/fields.h"

enum {
	TRAIT_UNNAMED = 1,     /* no "name: " before the body */
	TRAIT_OWN_NEWLINE = 2, /* a newline at the end of the body is the end of the line */
	TRAIT_MESSAGE = 4,     /* the body is "writer: message" */
	TRAIT_STACK = 8,       /* a line for each caller */
	TRAIT_GRAPH_ENTRY = 16,
	TRAIT_GRAPH_EXIT = 32,
};

/* Appends the print format to use, and returns the traits. */
unsigned layout_choose(struct span system, struct span name, struct event_format *description, struct buffer *print);
/* Appends what the text calls the event, if that is fixed and not its name. `text` is that of its format file. */
void layout_add_label(struct span system, struct span name, struct span text, struct buffer *label);

#endif
