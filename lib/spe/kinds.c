#include "spe/kinds.h"

/* Keys are part of the line format: add, never rename or remove. */

/* clang-format off */
#define W WORD
static const struct word ops[] = { W("other"), W("load"), W("store"), W("branch") };
static const struct word flags[] = {
	W("SVE-OTHER"), W("SME-OTHER"), W("ASE"), W("FP"), W("COND-SELECT"), W("INSN-OTHER"), W("GP-REG"), W("SIMD-FP"),
	W("UNSPEC-REG"), W("MTE-TAG"), W("MEMCPY"), W("MEMSET"), W("NV-SYSREG"), W("AT"), W("EXCL"), W("AR"),
	W("SVE-SME-REG"), W("PRED"), W("SG"), W("COND"), W("IND"), W("GCS"), W("COMM"), W("CR-BL"), W("CR-RET"),
	W("CR-NON-BL-RET"),
};
#undef W

static const struct field spe[SPE_FIELD_COUNT] = {
	FIELD("event", TEXT), FIELD("comm", TEXT), FIELD_OF("mode", NAME, mode_words), FIELD("period", UNSIGNED),
	FIELD("pc", ADDRESS), FIELD("el", UNSIGNED), FIELD("ns", UNSIGNED), FIELD_OF("op", NAME, ops),
	FIELD_OF("flags", FLAGS, flags), FIELD("evlen", UNSIGNED), FIELD("ets", UNSIGNED), FIELD("events", WORDS),
	FIELD("total_lat", UNSIGNED), FIELD("issue_lat", UNSIGNED), FIELD("xlat_lat", UNSIGNED), FIELD("va", ADDRESS),
	FIELD("tag", HEX), FIELD("pa", ADDRESS), FIELD("target", ADDRESS), FIELD("prev_target", ADDRESS),
	FIELD("context", UNSIGNED), FIELD("source", UNSIGNED), FIELD("source_name", TEXT), FIELD("mem_level", WORDS),
	FIELD("data_src", HEX), FIELD("ticks", UNSIGNED),
};
/* clang-format on */

const struct kind spe_kinds[SPE_KIND_COUNT] = {
	[KIND_SPE] = { KIND("SPE", spe), .role = ROLE_DATA },
};
