#include "records/spe_kinds.h"

#include "line/value_text.h"

/* Keys and words are part of the line format: add, never rename or remove. */

/* clang-format off */
#define W WORD
const struct word op_words[OP_COUNT] = {
	[OP_LOAD] = W("load"), [OP_STORE] = W("store"), [OP_BRANCH] = W("branch"), [OP_OTHER] = W("other"),
};
const struct word op_flag_words[OP_FLAG_COUNT] = {
	[OP_SVE_OTHER] = W("SVE-OTHER"), [OP_SME_OTHER] = W("SME-OTHER"), [OP_ASE] = W("ASE"), [OP_FP] = W("FP"),
	[OP_COND_SELECT] = W("COND-SELECT"), [OP_INSN_OTHER] = W("INSN-OTHER"), [OP_GP_REG] = W("GP-REG"),
	[OP_SIMD_FP] = W("SIMD-FP"), [OP_UNSPEC_REG] = W("UNSPEC-REG"), [OP_MTE_TAG] = W("MTE-TAG"),
	[OP_MEMCPY] = W("MEMCPY"), [OP_MEMSET] = W("MEMSET"), [OP_NV_SYSREG] = W("NV-SYSREG"), [OP_AT] = W("AT"),
	[OP_EXCL] = W("EXCL"), [OP_AR] = W("AR"), [OP_SVE_SME_REG] = W("SVE-SME-REG"), [OP_PRED] = W("PRED"),
	[OP_SG] = W("SG"), [OP_COND] = W("COND"), [OP_IND] = W("IND"), [OP_GCS] = W("GCS"), [OP_COMM] = W("COMM"),
	[OP_CR_BL] = W("CR-BL"), [OP_CR_RET] = W("CR-RET"), [OP_CR_NON_BL_RET] = W("CR-NON-BL-RET"),
};
const struct word source_words[SOURCE_COUNT] = {
	[SOURCE_L1D] = W("L1D"), [SOURCE_L2] = W("L2"), [SOURCE_L2_HITM] = W("L2_hitm"),
	[SOURCE_PEER_CORE] = W("peer_core"), [SOURCE_PEER_CORE_HITM] = W("peer_core_hitm"),
	[SOURCE_LOCAL_CLUSTER] = W("local_cluster"), [SOURCE_ON_CHIP] = W("on_chip"), [SOURCE_L3] = W("L3"),
	[SOURCE_L3_HITM] = W("L3_hitm"), [SOURCE_SYSTEM_CACHE] = W("system_cache"),
	[SOURCE_PEER_CLUSTER] = W("peer_cluster"), [SOURCE_PEER_CLUSTER_HITM] = W("peer_cluster_hitm"),
	[SOURCE_OTHER_CHIP] = W("other_chip"), [SOURCE_OTHER_SOCKET] = W("other_socket"),
	[SOURCE_OTHER_SOCKET_HITM] = W("other_socket_hitm"), [SOURCE_DRAM] = W("DRAM"),
	[SOURCE_REMOTE_DRAM] = W("remote_DRAM"), [SOURCE_UNCACHED] = W("uncached"),
};
#undef W

static const struct field spe[SPE_FIELD_COUNT] = {
	[SPE_EVENT] = FIELD("event", TEXT), [SPE_COMM] = FIELD("comm", TEXT),
	[SPE_MODE] = FIELD_OF("mode", NAME, mode_words), [SPE_PERIOD] = FIELD("period", UNSIGNED),
	[SPE_PC] = FIELD("pc", ADDRESS), [SPE_EL] = FIELD("el", UNSIGNED), [SPE_NS] = FIELD("ns", UNSIGNED),
	[SPE_OP] = FIELD_OF("op", NAME, op_words), [SPE_FLAGS] = FIELD_OF("flags", FLAGS, op_flag_words),
	[SPE_EVLEN] = FIELD("evlen", UNSIGNED), [SPE_ETS] = FIELD("ets", UNSIGNED),
	[SPE_EVENTS] = FIELD("events", WORDS), [SPE_TOTAL_LAT] = FIELD("total_lat", UNSIGNED),
	[SPE_ISSUE_LAT] = FIELD("issue_lat", UNSIGNED), [SPE_XLAT_LAT] = FIELD("xlat_lat", UNSIGNED),
	[SPE_VA] = FIELD("va", ADDRESS), [SPE_TAG] = FIELD("tag", HEX), [SPE_PA] = FIELD("pa", ADDRESS),
	[SPE_TARGET] = FIELD("target", ADDRESS), [SPE_PREV_TARGET] = FIELD("prev_target", ADDRESS),
	[SPE_CONTEXT] = FIELD("context", UNSIGNED), [SPE_SOURCE] = FIELD("source", UNSIGNED),
	[SPE_SOURCE_NAME] = FIELD_OF("source_name", NAME, source_words),
	[SPE_MEM_LEVEL] = FIELD_OF("mem_level", FLAGS, mem_level_words), [SPE_DATA_SRC] = FIELD("data_src", HEX),
	[SPE_TICKS] = FIELD("ticks", UNSIGNED), [SPE_MEM_SNOOP] = FIELD_OF("mem_snoop", FLAGS, mem_snoop_words),
	[SPE_NSE] = FIELD("nse", UNSIGNED), [SPE_TARGET_EL] = FIELD("target_el", UNSIGNED),
	[SPE_TARGET_NS] = FIELD("target_ns", UNSIGNED), [SPE_PREV_TARGET_EL] = FIELD("prev_target_el", UNSIGNED),
	[SPE_PREV_TARGET_NS] = FIELD("prev_target_ns", UNSIGNED), [SPE_PA_NS] = FIELD("pa_ns", UNSIGNED),
	[SPE_PA_CH] = FIELD("pa_ch", UNSIGNED), [SPE_PA_PAT] = FIELD("pa_pat", HEX),
	[SPE_OP_CLASS] = FIELD("op_class", UNSIGNED), [SPE_OP_PAYLOAD] = FIELD("op_payload", HEX),
};
static const struct field summary[SPE_SUMMARY_FIELD_COUNT] = {
	[SPE_SUMMARY_OP] = FIELD("op", TEXT), [SPE_SUMMARY_SOURCE] = FIELD("source", TEXT),
	[SPE_SUMMARY_COUNT] = FIELD("count", UNSIGNED),
	[SPE_SUMMARY_L1D] = FIELD("l1d_accesses", UNSIGNED), FIELD("l1d_misses", UNSIGNED),
	[SPE_SUMMARY_LLC] = FIELD("llc_accesses", UNSIGNED), FIELD("llc_misses", UNSIGNED),
	[SPE_SUMMARY_TLB] = FIELD("tlb_accesses", UNSIGNED), FIELD("tlb_misses", UNSIGNED),
	[SPE_SUMMARY_BRANCHES] = FIELD("branches", UNSIGNED), FIELD("branch_misses", UNSIGNED),
	[SPE_SUMMARY_MIN_LAT] = FIELD("min_lat", UNSIGNED), FIELD("p50_lat", UNSIGNED), FIELD("p90_lat", UNSIGNED),
	FIELD("p99_lat", UNSIGNED), [SPE_SUMMARY_MAX_LAT] = FIELD("max_lat", UNSIGNED),
};
/* clang-format on */

static char *put_spe(char *to, const struct record *record)
{
	const struct spe_preformatted *runs = record->preformatted;

	if (!runs)
		return put_fields(to, spe, COUNT_OF(spe), record);
	to = put_field_range(put_preformatted(to, runs->task), spe, SPE_PC, SPE_OP, record);
	to = put_field_range(put_preformatted(to, runs->operation), spe, SPE_TOTAL_LAT, SPE_CONTEXT, record);
	memcpy(to, runs->context->text, PUT_MAX);
	to += runs->context->len;
	return put_field_range(runs->source->len ? put_preformatted(to, runs->source) : to, spe, SPE_TICKS,
			       SPE_FIELD_COUNT, record);
}

const struct kind spe_kinds[SPE_KIND_COUNT] = {
	[KIND_SPE] = { KIND("SPE", spe), .role = ROLE_DATA, .extra_prefixes = "addr_,lat_,context_",
		       .put_fields = put_spe },
	[KIND_SPE_SUMMARY] = { KIND("SPE_SUMMARY", summary) },
};
