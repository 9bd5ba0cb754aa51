#include "records/perf_kinds.h"

#include "line/value_text.h"
#include "perf/feature.h"

/* Keys are part of the line format: add, never rename or remove. Where perf/side.c has a layout, order matters. */

const struct word mode_words[MODE_COUNT] = { WORD("unknown"), WORD("kernel"),	    WORD("user"),
					     WORD("hv"),      WORD("guest_kernel"), WORD("guest_user") };

/* clang-format off */
#define W WORD
static const struct word endians[] = { W("little"), W("big") };
static const struct word layouts[] = { W("file"), W("pipe"), W("directory") };
static const struct word sample_types[] = {
	W("IP"), W("TID"), W("TIME"), W("ADDR"), W("READ"), W("CALLCHAIN"), W("ID"), W("CPU"), W("PERIOD"),
	W("STREAM_ID"), W("RAW"), W("BRANCH_STACK"), W("REGS_USER"), W("STACK_USER"), W("WEIGHT"), W("DATA_SRC"),
	W("IDENTIFIER"), W("TRANSACTION"), W("REGS_INTR"), W("PHYS_ADDR"), W("AUX"), W("CGROUP"), W("DATA_PAGE_SIZE"),
	W("CODE_PAGE_SIZE"), W("WEIGHT_STRUCT"),
};
static const struct word read_formats[] = {
	W("TOTAL_TIME_ENABLED"), W("TOTAL_TIME_RUNNING"), W("ID"), W("GROUP"), W("LOST"),
};
static const struct word attr_flags[] = {
	W("disabled"), W("inherit"), W("pinned"), W("exclusive"), W("exclude_user"), W("exclude_kernel"),
	W("exclude_hv"), W("exclude_idle"), W("mmap"), W("comm"), W("freq"), W("inherit_stat"), W("enable_on_exec"),
	W("task"), W("watermark"), [17] = W("mmap_data"), W("sample_id_all"), W("exclude_host"), W("exclude_guest"),
	W("exclude_callchain_kernel"), W("exclude_callchain_user"), W("mmap2"), W("comm_exec"), W("use_clockid"),
	W("context_switch"), W("write_backward"), W("namespaces"), W("ksymbol"), W("bpf_event"), W("aux_output"),
	W("cgroup"), W("text_poke"), W("build_id"), W("inherit_thread"), W("remove_on_exec"), W("sigtrap"),
	W("defer_callchain"), W("defer_output"),
};
static const struct word branch_sample_types[] = {
	W("USER"), W("KERNEL"), W("HV"), W("ANY"), W("ANY_CALL"), W("ANY_RETURN"), W("IND_CALL"), W("ABORT_TX"),
	W("IN_TX"), W("NO_TX"), W("COND"), W("CALL_STACK"), W("IND_JUMP"), W("CALL"), W("NO_FLAGS"), W("NO_CYCLES"),
	W("TYPE_SAVE"), W("HW_INDEX"), W("PRIV_SAVE"), W("COUNTERS"),
};
static const struct word mem_ops[] = { [1] = W("load"), W("store"), W("prefetch"), W("exec") };
const struct word mem_level_words[] = {
	[1] = W("hit"), W("miss"), W("L1"), W("LFB"), W("L2"), W("L3"), W("local_ram"), W("remote_ram1"),
	W("remote_ram2"), W("remote_cache1"), W("remote_cache2"), W("io"), W("uncached"),
};
static const struct word mem_sources[] = {
	[1] = W("L1"), W("L2"), W("L3"), W("L4"), W("L2_MHB"), W("MSC"), W("L0"), W("uncached"), W("CXL"), W("io"),
	W("any_cache"), W("LFB"), W("RAM"), W("PMEM"),
};
const struct word mem_snoop_words[] = { [1] = W("none"), W("hit"), W("miss"), W("hitm"), W("forward"), W("peer") };
static const struct word mem_locks[] = { [1] = W("locked") };
static const struct word mem_tlbs[] = { [1] = W("hit"), W("miss"), W("L1"), W("L2"), W("walker"), W("fault") };
static const struct word mem_blocks[] = { [1] = W("data"), W("address") };
static const struct word mem_hops[] = { [1] = W("core"), W("node"), W("socket"), W("board") };
static const struct word abis[] = { W("none"), W("abi32"), W("abi64") };
static const struct word protections[] = { W("read"), W("write"), W("exec") };
static const struct word aux_flags[] = { W("truncated"), W("overwrite"), W("partial"), W("collision") };
static const struct word directions[] = { W("in"), W("out") };
static const struct word ksymbol_types[] = { W("unknown"), W("bpf"), W("out_of_line") };
static const struct word ksymbol_flags[] = { W("unregister") };
static const struct word bpf_actions[] = { W("unknown"), W("load"), W("unload") };
static const struct word traces[] = {
	W("unknown"), W("intel_pt"), W("intel_bts"), W("cs_etm"), W("arm_spe"), W("s390_cpumsf"), W("hisi_ptt"),
	W("vpa_dtl"),
};
static const struct word stat_rounds[] = { W("interval"), W("final") };
static const struct word updates[] = { W("unit"), W("scale"), W("name"), W("cpus") };
static const struct word dso_types[] = { W("kernel"), W("module"), W("elf"), W("dex"), W("symbol_map"), W("unknown") };
#undef W

#define MODE FIELD_OF("mode", NAME, mode_words)
#define EVENT FIELD("event", TEXT)
#define READ_FIELDS \
	FIELD("time_enabled", UNSIGNED), FIELD("time_running", UNSIGNED), FIELD("read_values", UNSIGNED_LIST), \
	FIELD("read_ids", UNSIGNED_LIST), FIELD("read_lost", UNSIGNED_LIST)

static const struct field header[] = {
	FIELD_OF("layout", NAME, layouts), FIELD_OF("endian", NAME, endians), FIELD("word_size", UNSIGNED),
};
static const struct field attr[] = {
	FIELD("index", UNSIGNED), EVENT, FIELD("pmu", TEXT), FIELD("type", UNSIGNED), FIELD("config", HEX),
	FIELD("config1", HEX), FIELD("config2", HEX), FIELD("config3", HEX), FIELD("config4", HEX),
	FIELD("size", UNSIGNED), FIELD("period", UNSIGNED), FIELD("freq", UNSIGNED),
	FIELD_OF("sample_type", FLAGS, sample_types), FIELD_OF("read_format", FLAGS, read_formats),
	FIELD_OF("flags", FLAGS, attr_flags), FIELD("precise_ip", UNSIGNED), FIELD("wakeup", UNSIGNED),
	FIELD("bp_type", UNSIGNED), FIELD_OF("branch_sample_type", FLAGS, branch_sample_types),
	FIELD("user_regs_mask", HEX), FIELD("user_stack_size", UNSIGNED), FIELD("clockid", SIGNED),
	FIELD("intr_regs_mask", HEX), FIELD("aux_watermark", UNSIGNED), FIELD("max_stack", UNSIGNED),
	FIELD("aux_sample_size", UNSIGNED), FIELD("aux_action", HEX), FIELD("sig_data", HEX), FIELD("leader", UNSIGNED),
	FIELD("ids", UNSIGNED_LIST), FIELD("tail", BYTES),
};
static const struct field build_id[] = { MODE, FIELD("build_id", BYTES), FIELD("path", TEXT) };
static const struct field tracing[] = {
	FIELD_OF("endian", NAME, endians), FIELD("long_size", UNSIGNED), FIELD("page_size", UNSIGNED),
	FIELD("header_page", TEXT), FIELD("header_event", TEXT),
};
static const struct field format[] = { FIELD("id", UNSIGNED), FIELD("system", TEXT), EVENT, FIELD("text", TEXT) };
static const struct field printk[] = { FIELD("addr", ADDRESS), FIELD("text", TEXT) };
static const struct field task[] = { FIELD("comm", TEXT) };
static const struct field kallsyms[] = {
	FIELD("addr", ADDRESS), FIELD("type", TEXT), FIELD("sym", TEXT), FIELD("module", TEXT),
};
static const struct field dso[] = {
	FIELD("path", TEXT), FIELD_OF("type", NAME, dso_types), FIELD("min_vaddr", ADDRESS),
	FIELD("min_vaddr_offset", HEX),
};
static const struct field symbol[] = {
	FIELD("path", TEXT), FIELD("addr", ADDRESS), FIELD("len", UNSIGNED), FIELD("sym", TEXT),
};
static const struct field picked[] = { EVENT };
static const struct field auxdata[] = { FIELD("idx", UNSIGNED), FIELD("pos", UNSIGNED), FIELD("hex", BYTES) };

static const struct field sample[] = {
	EVENT, FIELD("comm", TEXT), MODE, FIELD("ip", ADDRESS), FIELD("period", UNSIGNED), FIELD("chain", ADDRESS_LIST),
	FIELD("raw", BYTES), FIELD("attr", UNSIGNED), FIELD("exact", UNSIGNED), FIELD("id", UNSIGNED),
	FIELD("stream_id", UNSIGNED), FIELD("addr", ADDRESS), FIELD("phys_addr", ADDRESS), FIELD("weight", UNSIGNED),
	FIELD("weight2", UNSIGNED), FIELD("weight3", UNSIGNED), FIELD("data_src", HEX),
	FIELD_OF("mem_op", FLAGS, mem_ops), FIELD_OF("mem_level", FLAGS, mem_level_words),
	FIELD_OF("mem_source", NAME, mem_sources), FIELD("mem_remote", UNSIGNED),
	FIELD_OF("mem_snoop", FLAGS, mem_snoop_words), FIELD_OF("mem_lock", FLAGS, mem_locks),
	FIELD_OF("mem_tlb", FLAGS, mem_tlbs), FIELD_OF("mem_blocked", FLAGS, mem_blocks),
	FIELD_OF("mem_hops", NAME, mem_hops), FIELD("transaction", HEX), FIELD("cgroup", UNSIGNED),
	FIELD("data_page_size", UNSIGNED), FIELD("code_page_size", UNSIGNED), READ_FIELDS,
	FIELD("read_attrs", SIGNED_LIST), FIELD("read_growth", UNSIGNED_LIST), FIELD("branch_from", ADDRESS_LIST),
	FIELD("branch_to", ADDRESS_LIST), FIELD("branch_flags", HEX_LIST), FIELD("branch_words", WORDS),
	FIELD("branch_cycles", UNSIGNED_LIST), FIELD("branch_counters", HEX_LIST), FIELD("branch_index", SIGNED),
	FIELD_OF("user_abi", NAME, abis), FIELD("user_regs", ADDRESS_LIST), FIELD("user_stack", BYTES),
	FIELD_OF("intr_abi", NAME, abis), FIELD("intr_regs", ADDRESS_LIST), FIELD("aux", BYTES), FIELD("tail", BYTES),
};
static const struct field mapping[] = {
	MODE, FIELD("addr", ADDRESS), FIELD("len", UNSIGNED), FIELD("pgoff", HEX), FIELD("path", TEXT),
	FIELD("data", UNSIGNED), FIELD("major", UNSIGNED), FIELD("minor", UNSIGNED), FIELD("inode", UNSIGNED),
	FIELD("generation", UNSIGNED), FIELD("build_id", BYTES), FIELD_OF("prot", FLAGS, protections),
	FIELD("flags", HEX),
};
static const struct field comm[] = { FIELD("comm", TEXT), FIELD("exec", UNSIGNED) };
static const struct field lineage[] = { FIELD("ppid", SIGNED), FIELD("ptid", SIGNED), FIELD("synthetic", UNSIGNED) };
static const struct field lost[] = { FIELD("id", UNSIGNED), FIELD("lost", UNSIGNED), EVENT };
static const struct field lost_samples[] = { FIELD("lost", UNSIGNED), FIELD("filtered", UNSIGNED), EVENT };
static const struct field throttle[] = { FIELD("id", UNSIGNED), FIELD("stream_id", UNSIGNED), EVENT };
static const struct field counters[] = { READ_FIELDS, EVENT };
static const struct field aux[] = {
	FIELD("pos", UNSIGNED), FIELD("size", UNSIGNED), FIELD_OF("flags", FLAGS, aux_flags), EVENT,
};
static const struct field switches[] = {
	FIELD_OF("direction", NAME, directions), FIELD("preempt", UNSIGNED), FIELD("other_pid", SIGNED),
	FIELD("other_tid", SIGNED),
};
static const struct field namespaces[] = { FIELD("devices", UNSIGNED_LIST), FIELD("inodes", UNSIGNED_LIST) };
static const struct field ksymbol[] = {
	FIELD("addr", ADDRESS), FIELD("len", UNSIGNED), FIELD_OF("type", NAME, ksymbol_types),
	FIELD_OF("flags", FLAGS, ksymbol_flags), FIELD("sym", TEXT),
};
static const struct field bpf_event[] = {
	FIELD_OF("type", NAME, bpf_actions), FIELD("flags", HEX), FIELD("id", UNSIGNED), FIELD("tag", BYTES),
};
static const struct field cgroup[] = { FIELD("id", UNSIGNED), FIELD("path", TEXT) };
static const struct field text_poke[] = { FIELD("addr", ADDRESS), FIELD("old", BYTES), FIELD("new", BYTES) };
static const struct field hw_id[] = { FIELD("hw_id", HEX) };
static const struct field deferred[] = { FIELD("cookie", ADDRESS), FIELD("chain", ADDRESS_LIST) };

static const struct field event_type[] = { FIELD("config", HEX), EVENT };
static const struct field size[] = { FIELD("size", UNSIGNED) };
static const struct field id_index[] = {
	FIELD("ids", UNSIGNED_LIST), FIELD("idxs", SIGNED_LIST), FIELD("cpus", SIGNED_LIST), FIELD("tids", SIGNED_LIST),
	FIELD("machine_pids", SIGNED_LIST), FIELD("vcpus", SIGNED_LIST),
};
static const struct field auxtrace_info[] = { FIELD_OF("type", NAME, traces), FIELD("words", HEX_LIST) };
static const struct field auxtrace[] = {
	FIELD("size", UNSIGNED), FIELD("pos", UNSIGNED), FIELD("reference", HEX), FIELD("idx", UNSIGNED),
	FIELD("file_offset", HEX),
};
static const struct field auxtrace_error[] = {
	FIELD("type", UNSIGNED), FIELD("code", UNSIGNED), FIELD("ip", ADDRESS), FIELD("message", TEXT),
	FIELD("machine_pid", SIGNED), FIELD("vcpu", SIGNED),
};
static const struct field thread_map[] = { FIELD("tids", SIGNED_LIST), FIELD("comms", TEXT_LIST) };
static const struct field cpu_map[] = { FIELD("cpus", SIGNED_LIST) };
static const struct field stat_config[] = { FIELD("tags", UNSIGNED_LIST), FIELD("values", UNSIGNED_LIST) };
static const struct field counter[] = {
	FIELD("id", UNSIGNED), FIELD("cpu_index", SIGNED), FIELD("thread_index", SIGNED), FIELD("value", UNSIGNED),
	FIELD("time_enabled", UNSIGNED), FIELD("time_running", UNSIGNED), EVENT,
};
static const struct field stat_round[] = { FIELD_OF("type", NAME, stat_rounds), FIELD("elapsed", TIME) };
static const struct field event_update[] = {
	FIELD_OF("type", NAME, updates), FIELD("id", UNSIGNED), EVENT, FIELD("value", TEXT), FIELD("cpus", SIGNED_LIST),
};
static const struct field time_conv[] = {
	FIELD("shift", UNSIGNED), FIELD("mult", UNSIGNED), FIELD("zero", HEX), FIELD("cycles", HEX), FIELD("mask", HEX),
	FIELD("has_zero", UNSIGNED), FIELD("short", UNSIGNED),
};
static const struct field bpf_metadata[] = {
	FIELD("program", TEXT), FIELD("keys", TEXT_LIST), FIELD("values", TEXT_LIST),
};
static const struct field schedstat_cpu[] = { FIELD("version", UNSIGNED), FIELD("counts", UNSIGNED_LIST) };
static const struct field schedstat_domain[] = {
	FIELD("version", UNSIGNED), FIELD("domain", UNSIGNED), FIELD("counts", UNSIGNED_LIST),
};

static const struct field old_dso[] = {
	FIELD_OF("type", NAME, dso_types), FIELD("dso_id", UNSIGNED), FIELD("min_vaddr", ADDRESS), FIELD("path", TEXT),
};
static const struct field old_symbol[] = {
	FIELD("addr", ADDRESS), FIELD("len", UNSIGNED), FIELD("dso_id", UNSIGNED), FIELD("sym", TEXT),
};
static const struct field event_ids[] = { FIELD("attrs", UNSIGNED_LIST), FIELD("ids", UNSIGNED_LIST) };
static const struct field unwound[] = {
	FIELD("type", UNSIGNED), FIELD("chain", ADDRESS_LIST), FIELD("stack_pointers", ADDRESS_LIST),
};
static const struct field opaque[] = { FIELD("hex", BYTES) };
static const struct field message[] = { FIELD("message", TEXT) };
static const struct field unknown[] = { FIELD("type", UNSIGNED), FIELD("misc", HEX), FIELD("hex", BYTES) };
static const struct field stats[] = { FIELD("name", TEXT), FIELD("count", UNSIGNED) };

static char *put_sample(char *to, const struct record *r)
{
	return put_fields(to, sample, COUNT_OF(sample), r);
}

#define WITH(id, table) [KIND_##id] = { KIND(#id, table) }
#define WITH_FIRST(id, count, table) [KIND_##id] = { .name = WORD(#id), .fields = (table), .field_count = (count) }
#define BARE(id) [KIND_##id] = { .name = WORD(#id) }

const struct kind perf_kinds[PERF_KIND_COUNT] = {
	[KIND_SAMPLE] = { KIND("SAMPLE", sample), .role = ROLE_DATA, .put_fields = put_sample },
	[KIND_AUXDATA] = { KIND("AUXDATA", auxdata), .role = ROLE_STREAM },
	WITH(HEADER, header), WITH(ATTR, attr), WITH(FEATURE, feature_fields), WITH(BUILD_ID, build_id),
	WITH(TRACING, tracing), WITH(FORMAT, format), WITH(PRINTK, printk), WITH(TASK, task), WITH(KALLSYMS, kallsyms),
	WITH(DSO, dso), WITH(SYMBOL, symbol), WITH(PICKED, picked),

	WITH_FIRST(MMAP, MMAP_DATA + 1, mapping), WITH(MMAP2, mapping), WITH(COMM, comm), WITH(FORK, lineage),
	WITH_FIRST(EXIT, FORK_PTID + 1, lineage), WITH(LOST, lost), WITH(LOST_SAMPLES, lost_samples),
	WITH(THROTTLE, throttle), WITH(UNTHROTTLE, throttle), WITH(READ, counters), WITH(AUX, aux), BARE(ITRACE_START),
	WITH_FIRST(SWITCH, SWITCH_PREEMPT + 1, switches), WITH(SWITCH_CPU_WIDE, switches), WITH(NAMESPACES, namespaces),
	WITH(KSYMBOL, ksymbol), WITH(BPF_EVENT, bpf_event), WITH(CGROUP, cgroup), WITH(TEXT_POKE, text_poke),
	WITH(AUX_OUTPUT_HW_ID, hw_id), WITH(CALLCHAIN_DEFERRED, deferred),

	WITH(EVENT_TYPE, event_type), WITH(TRACING_DATA, size), BARE(FINISHED_ROUND), WITH(ID_INDEX, id_index),
	WITH(AUXTRACE_INFO, auxtrace_info), WITH(AUXTRACE, auxtrace), WITH(AUXTRACE_ERROR, auxtrace_error),
	WITH(THREAD_MAP, thread_map), WITH(CPU_MAP, cpu_map), WITH(STAT_CONFIG, stat_config), WITH(STAT, counter),
	WITH(STAT_ROUND, stat_round), WITH(EVENT_UPDATE, event_update), WITH(TIME_CONV, time_conv),
	WITH(COMPRESSED, size), BARE(FINISHED_INIT), WITH(COMPRESSED2, size), WITH(BPF_METADATA, bpf_metadata),
	WITH(SCHEDSTAT_CPU, schedstat_cpu), WITH(SCHEDSTAT_DOMAIN, schedstat_domain),

	WITH(SIMPLEPERF_KERNEL_SYMBOL, size), WITH(SIMPLEPERF_DSO, old_dso), WITH(SIMPLEPERF_SYMBOL, old_symbol),
	WITH(SIMPLEPERF_SPLIT, size), BARE(SIMPLEPERF_SPLIT_END), WITH(SIMPLEPERF_EVENT_ID, event_ids),
	WITH(SIMPLEPERF_CALLCHAIN, unwound), WITH(SIMPLEPERF_UNWINDING, opaque), WITH(SIMPLEPERF_TRACING_DATA, size),
	WITH(SIMPLEPERF_DEBUG, message),

	WITH(UNKNOWN, unknown), WITH(STATS, stats),
};
/* clang-format on */

_Static_assert(COUNT_OF(attr) == ATTR_TAIL + 1, "ATTR's table matches its enum");
_Static_assert(COUNT_OF(sample) == SAMPLE_TAIL + 1, "SAMPLE's table matches its enum");
_Static_assert(COUNT_OF(mapping) == MMAP_FLAGS + 1, "MMAP2's table matches its enum");
