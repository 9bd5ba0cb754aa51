/* Events from records: tracepoint samples of perf.data or perfsplit, and ftfmt's own lines. */
#ifndef FTRACE_INPUT_SAMPLES_H
#define FTRACE_INPUT_SAMPLES_H

#include "ftrace/output/printer.h"

/* Reads FORMAT_PERF or FORMAT_LINES to the end. */
void samples_read(struct printer *printer, enum format format);

#endif
