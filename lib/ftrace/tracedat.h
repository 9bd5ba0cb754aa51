/* trace-cmd's files, versions 6 and 7. */
#ifndef FTRACE_TRACEDAT_H
#define FTRACE_TRACEDAT_H

#include "ftrace/printer.h"

void tracedat_read(struct input *in, struct printer *printer);

#endif
