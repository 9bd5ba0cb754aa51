/* spedec's kinds. spedec(1) says what each key means. */
#ifndef SPE_KINDS_H
#define SPE_KINDS_H

#include "perf/kinds.h"

enum { KIND_SPE, SPE_KIND_COUNT };

extern const struct kind spe_kinds[SPE_KIND_COUNT];

/* For tool_spec.kinds. */
/* clang-format off */
#define SPE_KINDS { spe_kinds, SPE_KIND_COUNT }
/* clang-format on */

enum {
	SPE_EVENT,
	SPE_COMM,
	SPE_MODE,
	SPE_PERIOD,
	SPE_PC,
	SPE_EL,
	SPE_NS,
	SPE_OP,
	SPE_FLAGS,
	SPE_EVLEN,
	SPE_ETS,
	SPE_EVENTS, /* words, not flags: with the CPUs' own names there are more than 64 */
	SPE_TOTAL_LAT,
	SPE_ISSUE_LAT,
	SPE_XLAT_LAT,
	SPE_VA,
	SPE_TAG,
	SPE_PA,
	SPE_TARGET,
	SPE_PREV_TARGET,
	SPE_CONTEXT,
	SPE_SOURCE,
	SPE_SOURCE_NAME,
	SPE_MEM_LEVEL,
	SPE_DATA_SRC,
	SPE_TICKS,
	SPE_FIELD_COUNT
};

#endif
