/* The default layout: a FRAME record for each frame. */
#ifndef STACK_LAYOUT_FRAME_LINES_H
#define STACK_LAYOUT_FRAME_LINES_H

#include "line/where.h"
#include "line/writer.h"
#include "stack/kinds.h"
#include "stack/stack.h"

/* The fields that need a symbol table. A kernel address outside the maps is given its object by its symbol. */
#define FRAME_SYMBOL_FIELDS                                                                                            \
	(BIT(FRAME_SYM) | BIT(FRAME_OFF) | BIT(FRAME_DSO) | BIT(FRAME_SELF_SYM) | BIT(FRAME_SELF_OFF) |                \
	 BIT(FRAME_SELF_DSO) | (~(BIT(FRAME_INLINE) - 1) & ~BIT(FRAME_CUT)))
#define FRAME_SOURCE_FIELDS (BIT(FRAME_FILE) | BIT(FRAME_LINE) | BIT(FRAME_SELF_FILE) | BIT(FRAME_SELF_LINE))
/* The fields that all lines of a sample share. */
#define FRAME_SAMPLE_FIELDS                                                                                            \
	(BIT(FRAME_SAMPLE) | BIT(FRAME_COMM) | BIT(FRAME_EVENT) | BIT(FRAME_PERIOD) | BIT(FRAME_ATTR))

struct frame_lines {
	struct writer *writer;
	struct locations *locations;
	const struct sample_keys *keys;
	bool shows_vaddr;
	struct recent_texts *recent; /* NULL at first; release with free() */
};

/* A stack_sink whose context is a struct frame_lines. */
void frame_lines_write(void *context, const struct stack *stack);
/* For a FRAME line that was read. It keeps the keys that other programs have added. */
void frame_lines_copy(const struct frame_lines *lines, const struct record *line);
/* Whether the expression holds for one of the lines that the stack would have or, without frames, for its sample. */
bool frame_lines_match(struct where *where, const struct sample_keys *keys, const struct stack *stack);

#endif
