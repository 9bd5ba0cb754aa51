/* The TLP headers in text: kernel logs, `lspci -vv`, and lines of bare hex words. */
#ifndef HWTRACE_PTT_LOG_H
#define HWTRACE_PTT_LOG_H

#include "base/input.h"
#include "hwtrace/ptt/kinds.h"

/* Reads to the end of the input. `take` may add to the record. */
void ptt_log_read(struct input *in, void (*take)(void *context, struct record *record), void *context);

/* "0000:01:00.0" or "01:00.0" as the 16 bits of a requester ID, which has no domain. */
bool parse_device(struct span text, uint64_t *id);

#endif
