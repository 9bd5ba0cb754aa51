#include "hwtrace/ptt/kinds.h"

#include "line/value_text.h"

/* Keys and words are part of the line format: add, never rename or remove. */

/* clang-format off */
#define W WORD
const struct word tlp_name_words[TLP_NAME_COUNT] = {
	W("UNKNOWN"), W("MRd"), W("MRdLk"), W("MWr"), W("IORd"), W("IOWr"), W("CfgRd0"), W("CfgWr0"), W("CfgRd1"),
	W("CfgWr1"), W("Cpl"), W("CplD"), W("CplLk"), W("CplDLk"), W("FetchAdd"), W("Swap"), W("CAS"), W("Msg"),
	W("MsgD"), W("DMWr"),
};
const struct word tlp_group_words[TLP_GROUP_COUNT] = {
	W("UNKNOWN"), W("MRD"), W("MWR"), W("MSG"), W("ATOM"), W("IO"), W("CFG"), W("CPL"), W("DMWR"),
};
static const struct word classes[TLP_CLASS_COUNT] = { W("P"), W("NP"), W("CPL") };
static const struct word statuses[] = { W("SC"), W("UR"), W("CRS"), [4] = W("CA") };
static const struct word routings[] = { W("rc"), W("address"), W("id"), W("broadcast"), W("local"), W("gather") };
#undef W

static const struct field tlp[] = {
	FIELD("device", TEXT), FIELD("date", TEXT), FIELD("index", UNSIGNED), FIELD_OF("tlp", NAME, tlp_name_words),
	FIELD_OF("group", NAME, tlp_group_words), FIELD_OF("class", NAME, classes), FIELD("fmt", UNSIGNED),
	FIELD("type", HEX), FIELD("length", UNSIGNED), FIELD("tc", UNSIGNED), FIELD("attr", UNSIGNED),
	FIELD("ln", UNSIGNED), FIELD("th", UNSIGNED), FIELD("td", UNSIGNED), FIELD("ep", UNSIGNED),
	FIELD("at", UNSIGNED), FIELD("so", UNSIGNED), FIELD("requester", PCI_ID), FIELD("tag", HEX),
	FIELD("first_be", HEX), FIELD("last_be", HEX), FIELD("address", HEX), FIELD("ph", UNSIGNED),
	FIELD("target", PCI_ID), FIELD("register", HEX), FIELD("completer", PCI_ID), FIELD_OF("status", NAME, statuses),
	FIELD("bcm", UNSIGNED), FIELD("byte_count", UNSIGNED), FIELD("lower_address", HEX),
	FIELD_OF("routing", NAME, routings), FIELD("code", HEX), FIELD("message", TEXT), FIELD("vendor", HEX),
	FIELD("snoop_ns", UNSIGNED), FIELD("no_snoop_ns", UNSIGNED), FIELD("prefix", HEX), FIELD("pasid", HEX),
	FIELD("ticks", UNSIGNED), FIELD("request", UNSIGNED), FIELD("final", UNSIGNED), FIELD("extra", WORDS),
	FIELD("words", WORDS),
};
static const struct field summary[] = {
	FIELD("requester", TEXT), FIELD("tlp", TEXT), FIELD("count", UNSIGNED), FIELD("bytes", UNSIGNED),
	FIELD("requested", UNSIGNED),
};
/* clang-format on */

static char *put_tlp(char *to, const struct record *record)
{
	return put_fields(to, tlp, COUNT_OF(tlp), record);
}

const struct kind ptt_kinds[PTT_KIND_COUNT] = {
	[KIND_TLP] = { KIND("TLP", tlp), .role = ROLE_DATA, .put_fields = put_tlp },
	[KIND_TLP_SUMMARY] = { KIND("TLP_SUMMARY", summary) },
};

_Static_assert(COUNT_OF(tlp) == TLP_FIELD_COUNT, "TLP's table matches its enum");
