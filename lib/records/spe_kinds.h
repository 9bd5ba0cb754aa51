/* spedec's kinds. spedec(1) says what each key means. */
#ifndef RECORDS_SPE_KINDS_H
#define RECORDS_SPE_KINDS_H

#include "line/preformatted.h"
#include "records/perf_kinds.h"

enum { KIND_SPE, KIND_SPE_SUMMARY, SPE_KIND_COUNT };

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
	SPE_MEM_SNOOP,
	SPE_NSE,
	SPE_TARGET_EL,
	SPE_TARGET_NS,
	SPE_PREV_TARGET_EL,
	SPE_PREV_TARGET_NS,
	SPE_PA_NS,
	SPE_PA_CH,
	SPE_PA_PAT,
	SPE_OP_CLASS,
	SPE_OP_PAYLOAD,
	SPE_FIELD_COUNT
};

/* The `preformatted` of a decoded SPE record: four runs of its fields that few records tell apart. */
struct spe_preformatted {
	const struct preformatted *task;      /* from SPE_EVENT up to SPE_PC */
	const struct preformatted *context;   /* SPE_CONTEXT, which fits a word */
	const struct preformatted *operation; /* from SPE_OP up to SPE_TOTAL_LAT */
	const struct preformatted *source;    /* from SPE_SOURCE up to SPE_TICKS */
};

enum {
	SPE_SUMMARY_OP,
	SPE_SUMMARY_SOURCE,
	SPE_SUMMARY_COUNT,
	SPE_SUMMARY_L1D, /* each of these four counts is followed by that of its misses */
	SPE_SUMMARY_LLC = SPE_SUMMARY_L1D + 2,
	SPE_SUMMARY_TLB = SPE_SUMMARY_LLC + 2,
	SPE_SUMMARY_BRANCHES = SPE_SUMMARY_TLB + 2,
	SPE_SUMMARY_MIN_LAT = SPE_SUMMARY_BRANCHES + 2, /* then three percentiles */
	SPE_SUMMARY_MAX_LAT = SPE_SUMMARY_MIN_LAT + 4,
	SPE_SUMMARY_FIELD_COUNT
};

enum spe_op { OP_LOAD, OP_STORE, OP_BRANCH, OP_OTHER, OP_COUNT };
extern const struct word op_words[OP_COUNT];

/* The bits of `flags`, in an order that suits every class of perf's dump. */
enum op_flag {
	OP_SVE_OTHER,
	OP_SME_OTHER,
	OP_ASE,
	OP_FP,
	OP_COND_SELECT,
	OP_INSN_OTHER,
	OP_GP_REG,
	OP_SIMD_FP,
	OP_UNSPEC_REG,
	OP_MTE_TAG,
	OP_MEMCPY,
	OP_MEMSET,
	OP_NV_SYSREG,
	OP_AT,
	OP_EXCL,
	OP_AR,
	OP_SVE_SME_REG,
	OP_PRED,
	OP_SG,
	OP_COND,
	OP_IND,
	OP_GCS,
	OP_COMM,
	OP_CR_BL,
	OP_CR_RET,
	OP_CR_NON_BL_RET,
	OP_FLAG_COUNT
};
extern const struct word op_flag_words[OP_FLAG_COUNT];

/* The values of `source_name`. */
enum spe_source {
	SOURCE_UNNAMED,
	SOURCE_L1D,
	SOURCE_L2,
	SOURCE_L2_HITM,
	SOURCE_PEER_CORE,
	SOURCE_PEER_CORE_HITM,
	SOURCE_LOCAL_CLUSTER,
	SOURCE_ON_CHIP,
	SOURCE_L3,
	SOURCE_L3_HITM,
	SOURCE_SYSTEM_CACHE,
	SOURCE_PEER_CLUSTER,
	SOURCE_PEER_CLUSTER_HITM,
	SOURCE_OTHER_CHIP,
	SOURCE_OTHER_SOCKET,
	SOURCE_OTHER_SOCKET_HITM,
	SOURCE_DRAM,
	SOURCE_REMOTE_DRAM,
	SOURCE_UNCACHED,
	SOURCE_COUNT
};
extern const struct word source_words[SOURCE_COUNT];

#endif
