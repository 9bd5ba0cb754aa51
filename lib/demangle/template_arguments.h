/* Works on text, since names also come demangled: from debug information, and from lines that are read back. */
#ifndef DEMANGLE_TEMPLATE_ARGUMENTS_H
#define DEMANGLE_TEMPLATE_ARGUMENTS_H

#include "base/buffer.h"

/* The text, in `to`, or `name` itself if its angle brackets do not pair. */
struct str without_template_arguments(struct str name, struct buffer *to);

#endif
