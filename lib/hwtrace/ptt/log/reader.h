/* The TLP headers in text: kernel logs, rasdaemon's, `lspci -vv`, and lines of bare hex words. */
#ifndef HWTRACE_PTT_LOG_READER_H
#define HWTRACE_PTT_LOG_READER_H

#include "base/input.h"
#include "hwtrace/ptt/kinds.h"

/* Reads to the end of the input. `take` may add to the record. */
void ptt_log_read(struct input *in, void (*take)(void *context, struct record *record), void *context);

/*
 * Whether input that seems binary is text after a hole of NULs, as logrotate's copytruncate leaves it. Consumes the
 * hole only if it is longer than `keep`.
 */
bool is_log_after_hole(struct input *in, size_t keep);

#endif
