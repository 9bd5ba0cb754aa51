/* What may lie between an input and its lines: the compression of `atrace -z`, and line ends of other kinds. */
#ifndef FTRACE_TEXT_UNWRAP_H
#define FTRACE_TEXT_UNWRAP_H

#include "base/input.h"

/* A probe for a line "TRACE:" that a zlib stream follows. */
bool atrace_is_packed(void *context, struct input *in);
/* If the input is such, or its lines end in bare carriage returns, it reads from now on like a pipe of plain lines. */
void text_unwrap(struct input *in);

#endif
