/*
 * The tracing metadata that perf.data and trace.dat share: page headers, event formats, kernel symbols, printk
 * formats and task names. It comes out as TRACING, FORMAT, KALLSYMS, PRINTK and TASK records.
 */
#ifndef TRACEFMT_METADATA_H
#define TRACEFMT_METADATA_H

#include "base/input.h"
#include "records/perf_kinds.h"

#define TRACING_FORMAT_LIMIT (1 * MIB)	/* one event's description */
#define TRACING_TABLE_LIMIT (256 * MIB) /* kallsyms, printk_formats or saved_cmdlines */

/* In the order of the file. */
enum tracing_part { PART_HEADERS, PART_OWN_FORMATS, PART_FORMATS, PART_KALLSYMS, PART_PRINTK, PART_TASKS, PART_COUNT };

struct tracing {
	char version[16];
	bool big;
	unsigned long_size; /* user space's; the kernel's is the size of `commit` in header_page */
	uint32_t page_size;
};

/* These report damage themselves, and then return false. */
bool tracing_read_start(struct tracing *tracing, struct input *in);
bool tracing_read_part(const struct tracing *tracing, struct input *in, enum tracing_part part,
		       const struct sink *sink);
/* perf's block: the start and then every part. */
bool tracing_read_block(struct input *in, const struct sink *sink);

/* The same records from the text of tracefs files. */
void tracing_emit_format(struct str system, struct str description, const struct sink *sink);
/* For PART_KALLSYMS, PART_PRINTK and PART_TASKS. */
void tracing_emit_table(enum tracing_part part, struct str text, const struct sink *sink);

#endif
