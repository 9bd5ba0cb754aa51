/* Stacks to FRAME records, and the parts of a stack from such a record. */
#ifndef STACK_FRAME_LINE_H
#define STACK_FRAME_LINE_H

#include "line/writer.h"
#include "stack/kinds.h"
#include "stack/stack.h"

/* Whether any field that needs a symbol table will be written. */
bool frame_lines_show_symbols(struct writer *writer);
/* A stack_sink whose context is a struct writer. */
void frame_lines_write(void *writer, const struct stack *stack);

struct frame frame_of_line(struct locations *locations, const struct record *line);
/* For a line that has FRAME_SELF_IP. */
struct frame self_of_line(struct locations *locations, const struct record *line);

#endif
