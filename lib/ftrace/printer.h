/* The way out for events: filters, then the kernel's text, systrace text or EVENT records. */
#ifndef FTRACE_PRINTER_H
#define FTRACE_PRINTER_H

#include "ftrace/definition.h"
#include "ftrace/event.h"

#define UNKNOWN_COUNT UINT64_MAX

struct printer;

/* The type lasts as long as the printer, and is compiled on first use. Several may share a name. */
struct event_type *printer_define(struct printer *printer, const struct event_definition *definition);
/* False if --event leaves the type out, so that its values need not be decoded. */
bool printer_wants(struct printer *printer, struct event_type *type);
void printer_event(struct printer *printer, const struct event *event);
/* Events were lost on this CPU (or NO_ID) just before `time` (or NO_TIME). It also sees to the one warning. */
void printer_lost(struct printer *printer, uint64_t time, int64_t cpu, uint64_t count);

#endif
