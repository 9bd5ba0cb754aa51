#include "records/spe_kinds.h"

#include "line/value_text.h"

/* Keys and words are part of the line format: add, never rename or remove. */

/* clang-format off */
#define W WORD
const struct word op_words[OP_COUNT] = { W("load"), W("store"), W("branch"), W("other") };
const struct word op_flag_words[OP_FLAG_COUNT] = {
	W("SVE-OTHER"), W("SME-OTHER"), W("ASE"), W("FP"), W("COND-SELECT"), W("INSN-OTHER"), W("GP-REG"), W("SIMD-FP"),
	W("UNSPEC-REG"), W("MTE-TAG"), W("MEMCPY"), W("MEMSET"), W("NV-SYSREG"), W("AT"), W("EXCL"), W("AR"),
	W("SVE-SME-REG"), W("PRED"), W("SG"), W("COND"), W("IND"), W("GCS"), W("COMM"), W("CR-BL"), W("CR-RET"),
	W("CR-NON-BL-RET"),
};
const struct word source_words[SOURCE_COUNT] = {
	[SOURCE_L1D] = W("L1D"), W("L2"), W("L2_hitm"), W("peer_core"), W("peer_core_hitm"), W("local_cluster"),
	W("on_chip"), W("L3"), W("L3_hitm"), W("system_cache"), W("peer_cluster"), W("peer_cluster_hitm"),
	W("other_chip"), W("other_socket"), W("other_socket_hitm"), W("DRAM"), W("remote_DRAM"), W("uncached"),
};
#undef W

static const struct field spe[] = {
	FIELD("event", TEXT), FIELD("comm", TEXT), FIELD_OF("mode", NAME, mode_words), FIELD("period", UNSIGNED),
	FIELD("pc", ADDRESS), FIELD("el", UNSIGNED), FIELD("ns", UNSIGNED), FIELD_OF("op", NAME, op_words),
	FIELD_OF("flags", FLAGS, op_flag_words), FIELD("evlen", UNSIGNED), FIELD("ets", UNSIGNED),
	FIELD("events", WORDS), FIELD("total_lat", UNSIGNED), FIELD("issue_lat", UNSIGNED), FIELD("xlat_lat", UNSIGNED),
	FIELD("va", ADDRESS), FIELD("tag", HEX), FIELD("pa", ADDRESS), FIELD("target", ADDRESS),
	FIELD("prev_target", ADDRESS), FIELD("context", UNSIGNED), FIELD("source", UNSIGNED),
	FIELD_OF("source_name", NAME, source_words), FIELD_OF("mem_level", FLAGS, mem_level_words),
	FIELD("data_src", HEX), FIELD("ticks", UNSIGNED), FIELD_OF("mem_snoop", FLAGS, mem_snoop_words),
	FIELD("nse", UNSIGNED), FIELD("target_el", UNSIGNED), FIELD("target_ns", UNSIGNED),
	FIELD("prev_target_el", UNSIGNED), FIELD("prev_target_ns", UNSIGNED), FIELD("pa_ns", UNSIGNED),
	FIELD("pa_ch", UNSIGNED), FIELD("pa_pat", HEX), FIELD("op_class", UNSIGNED), FIELD("op_payload", HEX),
};
static const struct field summary[] = {
	FIELD("op", TEXT), FIELD("source", TEXT), FIELD("count", UNSIGNED), FIELD("l1d_accesses", UNSIGNED),
	FIELD("l1d_misses", UNSIGNED), FIELD("llc_accesses", UNSIGNED), FIELD("llc_misses", UNSIGNED),
	FIELD("tlb_accesses", UNSIGNED), FIELD("tlb_misses", UNSIGNED), FIELD("branches", UNSIGNED),
	FIELD("branch_misses", UNSIGNED), FIELD("min_lat", UNSIGNED), FIELD("p50_lat", UNSIGNED),
	FIELD("p90_lat", UNSIGNED), FIELD("p99_lat", UNSIGNED), FIELD("max_lat", UNSIGNED),
};
/* clang-format on */

static char *put_spe(char *to, const struct record *record)
{
	const struct spe_phrases *phrases = record->shortcuts;

	if (!phrases)
		return put_fields(to, spe, COUNT_OF(spe), record);
	to = put_field_range(put_phrase(to, phrases->task), spe, SPE_PC, SPE_OP, record);
	to = put_field_range(put_phrase(to, phrases->operation), spe, SPE_TOTAL_LAT, SPE_SOURCE, record);
	return put_field_range(put_phrase(to, phrases->source), spe, SPE_TICKS, SPE_FIELD_COUNT, record);
}

const struct kind spe_kinds[SPE_KIND_COUNT] = {
	[KIND_SPE] = { KIND("SPE", spe), .role = ROLE_DATA, .extra_prefixes = "addr_,lat_,context_",
		       .put_fields = put_spe },
	[KIND_SPE_SUMMARY] = { KIND("SPE_SUMMARY", summary) },
};

_Static_assert(COUNT_OF(spe) == SPE_FIELD_COUNT, "SPE's table matches its enum");
_Static_assert(COUNT_OF(summary) == SPE_SUMMARY_FIELD_COUNT, "SPE_SUMMARY's table matches its enum");
