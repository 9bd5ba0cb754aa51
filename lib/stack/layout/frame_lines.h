/* The default layout: a FRAME record for each frame. */
#ifndef STACK_LAYOUT_FRAME_LINES_H
#define STACK_LAYOUT_FRAME_LINES_H

#include "line/writer.h"
#include "stack/frame_record.h"

/* The fields that need a symbol table. A kernel address outside the maps is given its object by its symbol. */
#define FRAME_SYMBOL_FIELDS                                                                                            \
	(BIT(FRAME_SYM) | BIT(FRAME_OFF) | BIT(FRAME_DSO) | BIT(FRAME_SELF_SYM) | BIT(FRAME_SELF_OFF) |                \
	 BIT(FRAME_SELF_DSO) | (~(BIT(FRAME_INLINE) - 1) & ~BIT(FRAME_CUT)))
#define FRAME_SOURCE_FIELDS                                                                                            \
	(BIT(FRAME_FILE) | BIT(FRAME_LINE) | BIT(FRAME_SRCLINE) | BIT(FRAME_SELF_FILE) | BIT(FRAME_SELF_LINE))

struct frame_lines {
	struct writer *writer;
	struct locations *locations;
	const struct sample_keys *keys;
	bool shows_vaddr;
	struct recent_texts *recent; /* NULL at first */
};

struct stack_sink frame_lines_start(struct frame_lines *lines);
/* For a FRAME line that was read. It keeps the keys that other programs have added. */
void frame_lines_copy(const struct frame_lines *lines, const struct record *line);

#endif
