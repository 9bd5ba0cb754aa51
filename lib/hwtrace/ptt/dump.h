/* PTT entries to the lines of `perf report -D`. These suit struct ptt_reader, with a struct output as the context. */
#ifndef HWTRACE_PTT_DUMP_H
#define HWTRACE_PTT_DUMP_H

#include "hwtrace/ptt/entries.h"

void ptt_dump_heading(void *output, const struct trace_stream *stream, size_t entry_size, bool is_pattern1);
void ptt_dump_entry(void *output, const struct ptt_entry *entry);

#endif
