#include "hwtrace/ptt/kinds.h"

#include "line/value_text.h"

/* Keys and words are part of the line format: add, never rename or remove. */

/* clang-format off */
#define W WORD
const struct word tlp_name_words[TLP_NAME_COUNT] = {
	[NAME_UNKNOWN] = W("UNKNOWN"), [NAME_MRD] = W("MRd"), [NAME_MRD_LK] = W("MRdLk"), [NAME_MWR] = W("MWr"),
	[NAME_IO_RD] = W("IORd"), [NAME_IO_WR] = W("IOWr"), [NAME_CFG_RD0] = W("CfgRd0"), [NAME_CFG_WR0] = W("CfgWr0"),
	[NAME_CFG_RD1] = W("CfgRd1"), [NAME_CFG_WR1] = W("CfgWr1"), [NAME_CPL] = W("Cpl"), [NAME_CPL_D] = W("CplD"),
	[NAME_CPL_LK] = W("CplLk"), [NAME_CPL_D_LK] = W("CplDLk"), [NAME_FETCH_ADD] = W("FetchAdd"),
	[NAME_SWAP] = W("Swap"), [NAME_CAS] = W("CAS"), [NAME_MSG] = W("Msg"), [NAME_MSG_D] = W("MsgD"),
	[NAME_DMWR] = W("DMWr"), [NAME_NOP] = W("NOP"), [NAME_UIO_MRD] = W("UIOMRd"), [NAME_UIO_MWR] = W("UIOMWr"),
	[NAME_UIO_WR_CPL] = W("UIOWrCpl"), [NAME_UIO_RD_CPL] = W("UIORdCpl"), [NAME_UIO_RD_CPL_D] = W("UIORdCplD"),
};
const struct word tlp_group_words[TLP_GROUP_COUNT] = {
	[GROUP_UNKNOWN] = W("UNKNOWN"), [GROUP_MRD] = W("MRD"), [GROUP_MWR] = W("MWR"), [GROUP_MSG] = W("MSG"),
	[GROUP_ATOM] = W("ATOM"), [GROUP_IO] = W("IO"), [GROUP_CFG] = W("CFG"), [GROUP_CPL] = W("CPL"),
	[GROUP_DMWR] = W("DMWR"),
};
const struct word tlp_error_words[TLP_ERROR_COUNT] = {
	[4] = W("DLP"), W("SDES"),
	[12] = W("TLP"), W("FCP"), W("CmpltTO"), W("CmpltAbrt"), W("UnxCmplt"), W("RxOF"), W("MalfTLP"), W("ECRC"),
	[20] = W("UnsupReq"), W("ACSViol"), W("UncorrIntErr"), W("BlockedTLP"), W("AtomicOpBlocked"), W("TLPBlockedErr"),
	[26] = W("PoisonTLPBlocked"), W("DMWrReqBlocked"), W("IDECheck"), W("MisIDETLP"), W("PCRC_CHECK"),
	[31] = W("TLPXlatBlocked"),
	[ERROR_RP_PIO] = W("CfgURCpl"), W("CfgCACpl"), W("CfgCTO"),
	[ERROR_RP_PIO + 8] = W("IOURCpl"), W("IOCACpl"), W("IOCTO"),
	[ERROR_RP_PIO + 16] = W("MemURCpl"), W("MemCACpl"), W("MemCTO"),
	[ERROR_CORRECTABLE] = W("RxErr"), W("BadTLP"), W("BadDLLP"), W("Rollover"), W("Timeout"), W("NonFatalErr"),
	W("CorrIntErr"), W("HeaderOF"),
};
static const struct word classes[TLP_CLASS_COUNT] = {
	[CLASS_POSTED] = W("P"), [CLASS_NON_POSTED] = W("NP"), [CLASS_COMPLETION] = W("CPL"),
};
static const struct word statuses[] = { W("SC"), W("UR"), W("CRS"), [4] = W("CA") };
static const struct word routings[] = { W("rc"), W("address"), W("id"), W("broadcast"), W("local"), W("gather") };
static const struct word violations[] = {
	[CROSSES_4K] = W("crosses_4k"), [SHORT_ADDRESS] = W("short_address"), [BYTE_ENABLES] = W("byte_enables"),
	[CONFIG_FIELDS] = W("config_fields"), [ATOMIC_SIZE] = W("atomic_size"),
};
static const struct word severities[] = { [SEVERITY_CORRECTABLE] = W("correctable"), W("nonfatal"), W("fatal") };
/* The standard header of configuration space, as X(name, offset, size). */
#define STANDARD_REGISTERS(X) \
	X(vendor_id, 0x00, 2) X(device_id, 0x02, 2) X(command, 0x04, 2) X(status, 0x06, 2) X(revision_id, 0x08, 1) \
	X(class_code, 0x09, 3) X(cache_line_size, 0x0c, 1) X(latency_timer, 0x0d, 1) X(header_type, 0x0e, 1) \
	X(bist, 0x0f, 1) X(bar0, 0x10, 4) X(bar1, 0x14, 4) X(capabilities, 0x34, 1) X(interrupt_line, 0x3c, 1) \
	X(interrupt_pin, 0x3d, 1) \
	/* Only endpoints have these. */ \
	X(bar2, 0x18, 4) X(bar3, 0x1c, 4) X(bar4, 0x20, 4) X(bar5, 0x24, 4) X(cardbus_cis, 0x28, 4) \
	X(subsystem_vendor_id, 0x2c, 2) X(subsystem_id, 0x2e, 2) X(rom, 0x30, 4) X(min_gnt, 0x3e, 1) X(max_lat, 0x3f, 1) \
	/* Only bridges have these. */ \
	X(primary_bus, 0x18, 1) X(secondary_bus, 0x19, 1) X(subordinate_bus, 0x1a, 1) X(secondary_latency, 0x1b, 1) \
	X(io_base, 0x1c, 1) X(io_limit, 0x1d, 1) X(secondary_status, 0x1e, 2) X(memory_base, 0x20, 2) \
	X(memory_limit, 0x22, 2) X(prefetch_base, 0x24, 2) X(prefetch_limit, 0x26, 2) X(prefetch_base_upper, 0x28, 4) \
	X(prefetch_limit_upper, 0x2c, 4) X(io_base_upper, 0x30, 2) X(io_limit_upper, 0x32, 2) X(bridge_rom, 0x38, 4) \
	X(bridge_control, 0x3e, 2)
#define REGISTER_WORD(name, offset, size) W(#name),
static const struct word registers[] = { STANDARD_REGISTERS(REGISTER_WORD) };
#define REGISTER_BYTES(name, offset, size) (BIT(size) - 1) << (offset),
const uint64_t tlp_register_bytes[] = { STANDARD_REGISTERS(REGISTER_BYTES) 0 };
#undef W

static const struct field tlp[TLP_FIELD_COUNT] = {
	[TLP_DEVICE] = FIELD("device", TEXT), [TLP_DATE] = FIELD("date", TEXT), [TLP_INDEX] = FIELD("index", UNSIGNED),
	[TLP_NAME] = FIELD_OF("tlp", NAME, tlp_name_words), [TLP_GROUP] = FIELD_OF("group", NAME, tlp_group_words),
	[TLP_CLASS] = FIELD_OF("class", NAME, classes), [TLP_FMT] = FIELD("fmt", UNSIGNED),
	[TLP_TYPE] = FIELD("type", HEX), [TLP_LENGTH] = FIELD("length", UNSIGNED), [TLP_TC] = FIELD("tc", UNSIGNED),
	[TLP_ATTR] = FIELD("attr", UNSIGNED), [TLP_LN] = FIELD("ln", UNSIGNED), [TLP_TH] = FIELD("th", UNSIGNED),
	[TLP_TD] = FIELD("td", UNSIGNED), [TLP_EP] = FIELD("ep", UNSIGNED), [TLP_AT] = FIELD("at", UNSIGNED),
	[TLP_SO] = FIELD("so", UNSIGNED), [TLP_REQUESTER] = FIELD("requester", PCI_ID), [TLP_TAG] = FIELD("tag", HEX),
	[TLP_FIRST_BE] = FIELD("first_be", HEX), [TLP_LAST_BE] = FIELD("last_be", HEX),
	[TLP_ADDRESS] = FIELD("address", HEX), [TLP_PH] = FIELD("ph", UNSIGNED), [TLP_TARGET] = FIELD("target", PCI_ID),
	[TLP_REGISTER] = FIELD("register", HEX), [TLP_COMPLETER] = FIELD("completer", PCI_ID),
	[TLP_STATUS] = FIELD_OF("status", NAME, statuses), [TLP_BCM] = FIELD("bcm", UNSIGNED),
	[TLP_BYTE_COUNT] = FIELD("byte_count", UNSIGNED), [TLP_LOWER_ADDRESS] = FIELD("lower_address", HEX),
	[TLP_ROUTING] = FIELD_OF("routing", NAME, routings), [TLP_CODE] = FIELD("code", HEX),
	[TLP_MESSAGE] = FIELD("message", TEXT), [TLP_VENDOR] = FIELD("vendor", HEX),
	[TLP_SNOOP_NS] = FIELD("snoop_ns", UNSIGNED), [TLP_NO_SNOOP_NS] = FIELD("no_snoop_ns", UNSIGNED),
	[TLP_PREFIX] = FIELD("prefix", HEX), [TLP_PASID] = FIELD("pasid", HEX), [TLP_TICKS] = FIELD("ticks", UNSIGNED),
	[TLP_REQUEST] = FIELD("request", UNSIGNED), [TLP_FINAL] = FIELD("final", UNSIGNED),
	[TLP_EXTRA] = FIELD("extra", WORDS), [TLP_WORDS] = FIELD("words", WORDS),
	[TLP_PREFIXES] = FIELD("prefixes", HEX_LIST), [TLP_ERROR] = FIELD_OF("error", FLAGS, tlp_error_words),
	[TLP_ST] = FIELD("st", HEX), [TLP_FLIT] = FIELD("flit", UNSIGNED),
	[TLP_VIOLATIONS] = FIELD_OF("violations", FLAGS, violations), [TLP_BYTES] = FIELD("bytes", UNSIGNED),
	[TLP_REGISTER_NAME] = FIELD_OF("register_name", FLAGS, registers), [TLP_DISTANCE] = FIELD("distance", UNSIGNED),
};
static const struct field aer[] = {
	[AER_DEVICE] = FIELD("device", TEXT), [AER_DATE] = FIELD("date", TEXT),
	[AER_SEVERITY] = FIELD_OF("severity", NAME, severities), [AER_ERROR] = FIELD_OF("error", FLAGS, tlp_error_words),
	[AER_FIRST] = FIELD("first", UNSIGNED),
};
static const struct field summary[] = {
	[TLP_SUMMARY_REQUESTER] = FIELD("requester", TEXT), [TLP_SUMMARY_NAME] = FIELD("tlp", TEXT),
	[TLP_SUMMARY_COUNT] = FIELD("count", UNSIGNED), [TLP_SUMMARY_BYTES] = FIELD("bytes", UNSIGNED),
	[TLP_SUMMARY_REQUESTED] = FIELD("requested", UNSIGNED),
};
/* clang-format on */

static char *put_tlp(char *to, const struct record *record)
{
	return put_fields(to, tlp, COUNT_OF(tlp), record);
}

const struct kind ptt_kinds[PTT_KIND_COUNT] = {
	[KIND_TLP] = { KIND("TLP", tlp), .role = ROLE_DATA, .put_fields = put_tlp, .extra_prefixes = REQUEST_PREFIX,
		       .on_request =
			       BIT(TLP_VIOLATIONS) | BIT(TLP_BYTES) | BIT(TLP_REGISTER_NAME) | BIT(TLP_DISTANCE) },
	[KIND_TLP_SUMMARY] = { KIND("TLP_SUMMARY", summary) },
	[KIND_AER] = { KIND("AER", aer), .role = ROLE_DATA },
};
