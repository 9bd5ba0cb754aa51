/* What depends on the CPU's model: the meaning of data-source codes, and from that the memory level. */
#ifndef HWTRACE_SPE_CORES_H
#define HWTRACE_SPE_CORES_H

#include "records/spe_kinds.h"

/* All zeros is a core that we know nothing about. */
struct spe_core {
	const struct source_table *sources;
	bool names_late_prefetch;
	bool reports_snoops; /* so that no SNOOPED event means no snoop */
};

/* `filterable` is the mask of events that the recording says this CPU can filter on. */
struct spe_core core_of(uint64_t midr, uint64_t filterable);
/* A MIDR in hex, or a core's name. Anything else is a usage error. */
uint64_t midr_from_option(const char *text);

enum spe_source core_source(const struct spe_core *core, uint64_t code);

/* perf's data_src word. `code` is NULL if the record has no data source. */
uint64_t core_data_src(const struct spe_core *core, enum spe_op op, const uint64_t *code, uint64_t events);

#endif
