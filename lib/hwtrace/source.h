/* What spedec and pttdec do alike between the command line and their decoders. */
#ifndef HWTRACE_SOURCE_H
#define HWTRACE_SOURCE_H

#include "cli/source.h"
#include "hwtrace/streams.h"

/* Bare bytes are judged by this many at most. */
#define SNIFF_MAX (16 * KIB)
/* Of the trace, as a decoder gets it. */
#define PIECE_MAX (16 * KIB)

/* Whether bare bytes look like such a trace. Consumes nothing. */
bool hwtrace_recognizes(const struct trace_format *format, struct input *in);
/* Reads perf.data, lines or bare bytes to the end, and finishes the trace. `others` takes what is no part of it. */
void hwtrace_read(struct source *source, struct hwtrace *trace, struct sink others);

/* tool_print_text() for a layout that has no records to test. */
void hwtrace_print_dump(struct tool *tool, const char *layout);

/* Warns that the input held none of `what`, unless an error has already said why. */
void hwtrace_warn_empty(const struct hwtrace *trace, const char *what);

#endif
