/* What spedec and pttdec do alike between the command line and their decoders. */
#ifndef HWTRACE_SOURCE_H
#define HWTRACE_SOURCE_H

#include "cli/tool.h"
#include "hwtrace/streams.h"

/* Bare bytes are judged by this many at most. */
#define SNIFF_MAX (16 * KIB)

/*
 * Reads FORMAT_PERF, FORMAT_LINES or FORMAT_RAW to the end and finishes the trace. Records that are no part of it go
 * to `others`. Bare bytes must look like the trace unless `is_trusted`.
 */
void hwtrace_read(struct tool *tool, enum format format, bool is_trusted, struct hwtrace *trace,
		  const struct sink *others);

/* tool_print_text() for a layout that has no records to test. */
void hwtrace_print_dump(struct tool *tool, const char *layout);

/* Warns that the input held none of `what`, unless an error has already said why. */
void hwtrace_warn_empty(const struct hwtrace *trace, const char *what);

/* tool_emit() as a sink, whose context is the tool. */
void hwtrace_emit(void *tool, const struct record *record);

#endif
