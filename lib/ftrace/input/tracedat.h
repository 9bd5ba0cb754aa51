/* trace-cmd's files, versions 6 and 7. */
#ifndef FTRACE_INPUT_TRACEDAT_H
#define FTRACE_INPUT_TRACEDAT_H

#include "ftrace/output/printer.h"

void tracedat_read(struct input *in, struct printer *printer);

#endif
